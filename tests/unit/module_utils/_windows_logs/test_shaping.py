"""What the controller takes and refuses for record_transformer, extra files and audit logs."""

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import (
    pipeline_options,
    readers,
    transformer,
)
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging
from support.forwarding import HOOK, output, routing, spec_with
from support.planning import plan

STACK = {"name": "store", "type": "lokiStack", "lokiStack": {"target": {"name": "a", "namespace": "b"}}}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"record": {"a": "${tag}"}}, "would alter"),
        ({"record": {"a": '${record["kubernetes"]}'}}, "would alter"),
        ({"record": {"a": "x __HOSTNAME__"}}, "would alter"),
        ({"record": {"a": '["${hostname}"]'}}, "JSON"),
        ({"record": {"a": {"b": "c"}}}, "JSON"),
        ({"record": {"a": "two\nlines"}}, "control character"),
        ({"record": {"log_type": "audit"}}, "routing or access"),
        ({"record": {"@timestamp": "x"}}, "routing or access"),
        ({"record": {"_index": "x"}}, "starts with a letter"),
        ({"record": {"systemd": "x"}}, "holds other fields"),
        ({"remove_keys": "$.kubernetes.namespace_name"}, "routing or access"),
        ({"remove_keys": "message"}, "no store takes"),
        ({"record": {"a": "b"}, "sources": "pod"}, "pods"),
        ({"sources": "pods"}, "neither"),
    ],
)
def test_an_entry_that_the_plugin_would_alter_or_that_would_move_records_is_refused(entry, cause):
    with pytest.raises(InputError, match=cause):
        transformer.read("it", [entry])


def test_a_field_that_an_index_comes_from_cannot_be_removed():
    forwarded = routing(spec_with(output("elasticsearch", index='{.file||"none"}', version=8)))
    with pytest.raises(InputError, match="removes file, from which the output out"):
        pipeline_options.require_fit("", {"record_transformer": [{"remove_keys": ["file"]}]}, False, forwarded)


def test_only_the_named_sources_get_sections():
    entries = transformer.read("it", {"record": {"a": "b"}, "sources": "events"})
    assert [section.source for section in transformer.sections(entries)] == ["kubelet", "events"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (r"C:\iis\u_ex%y%m%d.log", "date field"),
        (r"C:\%SystemRoot%\a.log", "variable"),
        (r"C:\logs\app[0-9].log", "range"),
        (r"C:\logs\{a,b}.log", "braces"),
        (r"C:\a\*.log, C:\b\*.log", "commas"),
        ("C:\\logs\\", "folder"),
    ],
)
def test_a_path_that_could_match_nothing_is_refused(path, cause):
    with pytest.raises(InputError, match=cause):
        readers.extra_files("it", [path])


@pytest.mark.parametrize("path", ["C:/a, b/[prod]/{0f8fad5b-d9cb}/100%/my%20app.log"])
def test_such_characters_may_still_be_part_of_a_name(path):
    assert readers.extra_files_as_data("it", [path]) == [{"path": path, "encoding": "UTF-8"}]


def test_encodings_go_by_the_names_that_windows_admins_use():
    names = {"Shift_JIS": "Windows-31J", "latin1": "Windows-1252", "GB2312": "GBK", "cp1252": "Windows-1252"}
    assert {name: readers.encoding("it", name) for name in names} == names


def test_the_security_channel_needs_a_taker():
    with pytest.raises(InputError, match="no followed output takes those"):
        pipeline_options.require_fit("", {"event_channels": ["SECURITY"]}, False, routing(spec_with()))


@pytest.mark.parametrize(
    ("channels", "target", "has_right"), [(["Security"], STACK, True), (["Security"], HOOK, False), ([], STACK, False)]
)
def test_a_node_may_write_audit_logs_only_if_it_sends_them_with_its_token(channels, target, has_right):
    spec = {**spec_with(STACK), "outputs": [STACK, HOOK]}
    spec["pipelines"].append({"name": "audit", "inputRefs": ["audit"], "outputRefs": [target["name"]]})
    job = plan(Logging, forwarder=spec, event_channels=channels)
    assert ("writes audit logs" in job.facts["rights"]) == has_right
