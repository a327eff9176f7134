import json

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.docker_daemon import (
    restored,
    with_fluentd,
)

ORIGINALS = [None, "", '{"debug":true}', '{\r\n "log-driver": "json-file", "log-opts": {"max-size": "1m"}\r\n}']


@pytest.mark.parametrize("original", ORIGINALS)
def test_a_second_merge_changes_nothing_and_removal_is_exact(original):
    merged = with_fluentd(original, "24.0.1")
    assert "max-size" not in merged
    assert with_fluentd(merged.replace("\n", "\r\n"), "24.0.1") == merged.replace("\n", "\r\n")
    assert restored(merged, original) == original


def test_later_edits_survive_removal():
    edited = json.dumps({**json.loads(with_fluentd(ORIGINALS[3], "")), "mtu": 1})
    assert json.loads(restored(edited, ORIGINALS[3])) == {
        "mtu": 1,
        "log-driver": "json-file",
        "log-opts": {"max-size": "1m"},
    }
    assert restored('{"log-driver": "splunk"}', None) == '{"log-driver": "splunk"}'


def test_old_docker_gets_the_old_name_of_the_asynchronous_mode():
    assert {key for key in json.loads(with_fluentd(None, "19.3.5"))["log-opts"] if "async" in key} == {
        "fluentd-async-connect"
    }


def test_a_broken_file_is_refused_with_its_line():
    with pytest.raises(NodeError, match="line 2"):
        with_fluentd('{"a": 1,\n oops}', "")


@pytest.mark.parametrize(
    "theirs",
    [
        {"log-driver": "splunk", "log-opts": {"splunk-token": "hunter2"}},
        {"log-driver": "none"},
        {"log-driver": "fluentd", "log-opts": {"fluentd-address": "192.0.2.9:24224"}},
        {"log-driver": "fluentd"},
    ],
)
def test_a_driver_that_sends_the_logs_elsewhere_or_nowhere_is_never_replaced(theirs):
    with pytest.raises(NodeError, match=rf"log driver {theirs['log-driver']}.*windows_logging_runtime") as refusal:
        with_fluentd(json.dumps(theirs), "24.0.1")
    assert "hunter2" not in str(refusal.value)
