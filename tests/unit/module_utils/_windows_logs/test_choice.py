import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.choice import NowhereError, choose
from lab.loki import OUTPUT, SPEC
from support.forwarding import HOOK, spec_with

BOTH = {"outputs": [OUTPUT, HOOK], "pipelines": [{**SPEC["pipelines"][0], "outputRefs": ["store", "out"]}]}


def chosen(specs, has_elasticsearch=False, ready=True, **given):
    forwarders = [{"place": f"a/{n}", "spec": spec, "ready": ready, "reason": "bad"} for n, spec in enumerate(specs)]
    return choose(given, given, lambda name, _find: {"forwarders": forwarders, "offer": has_elasticsearch}[name])


@pytest.mark.parametrize(
    ("specs", "given", "expected"),
    [
        ([BOTH], {}, (False, ["store"])),
        ([BOTH], {"outputs": ["all"]}, (False, ["store", "out"])),
        ([BOTH], {"outputs": ["out"]}, (False, ["out"])),
        ([BOTH], {"es_host": "a"}, (True, None)),
        ([BOTH], {"es_host": "a", "forwarder": "a/0"}, (True, ["store"])),
        ([BOTH], {"has_elasticsearch": True}, (False, ["store"])),
        ([BOTH], {"has_elasticsearch": True, "es_layout": "daily"}, (True, None)),
        ([BOTH], {"has_elasticsearch": True, "forwarder": "none"}, (True, None)),
        ([spec_with(), spec_with()], {"has_elasticsearch": True}, (True, None)),
        ([], {"forwarder": BOTH}, (False, ["store", "out"])),
    ],
)
def test_what_is_followed(specs, given, expected):
    found = chosen(specs, **given)
    assert (found.has_store, found.translation and found.translation.followed) == expected


def test_the_summary_names_the_other_outputs():
    assert "out (http); to follow them" in chosen([BOTH]).notes[1]
    assert chosen([BOTH]).notes[1].endswith("windows_logging_outputs=store,out")


@pytest.mark.parametrize(
    ("specs", "given", "skips", "message"),
    [
        ([], {}, True, "no ClusterLogForwarder to follow"),
        ([SPEC], {"ready": False}, True, "a/0 is not ready: bad"),
        ([spec_with()], {}, True, "no lokiStack output.*windows_logging_outputs=out"),
        ([SPEC, SPEC], {}, False, "several.*windows_logging_forwarder to one of: a/0, a/1"),
        ([SPEC], {"forwarder": "a/00"}, False, "Did you mean a/0"),
        ([SPEC], {"outputs": ["stor"]}, False, "Did you mean store"),
    ],
)
def test_refusals(specs, given, skips, message):
    with pytest.raises(InputError, match=message) as error:
        chosen(specs, **given)
    assert isinstance(error.value, NowhereError) == skips


def test_without_the_token_a_pipeline_that_goes_by_labels_is_left_out():
    selected = {"name": "own", "type": "application", "application": {"selector": {"matchLabels": {"a": "b"}}}}
    with pytest.raises(InputError, match="depends on pod labels"):
        chosen([], forwarder=spec_with(inputs=[selected]), pod_metadata=False)
