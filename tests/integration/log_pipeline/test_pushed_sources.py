"""Docker and the event log, into the daily indices of Logging 4.2 to 4.4."""

import json
import socket

import pytest

from lab.world import listening
from support import events
from support.log_node import LogNode

CHANNEL = "It's #{1+1}/Operational"
# Its first timer fails once.
BUSY = "super\n    timer_execute(:busy, 0.1, repeat: false) { raise IOError, 'the channel is busy' }\n"


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    settings = {"runtime": "docker", "es_layout": "daily", "event_channels": [CHANNEL]}
    with LogNode(tmp_path_factory.mktemp("pushed"), **settings) as node:
        events.give(node, events.event("It ended.\r\nTwice.\r\n", channel=CHANNEL))
        (node.config / "plugins/in_windows_eventlog2.rb").write_text(events.PLUGIN.replace("super\n", BUSY))
        node.start()
        node.wait(lambda: listening("127.0.0.1", 24224), "the forward input")
        yield node


def test_docker_lines_are_joined(node):
    container = {"container_id": "c0ffee", "container_name": "/k8s_app_web_shop_uid-1_0"}
    with socket.create_connection(("127.0.0.1", 24224)) as docker:
        for record in (
            {"source": "stdout", "log": "aaa", "partial_message": "true", "partial_last": "false"},
            {"source": "stderr", "log": "oops\r"},
            {"source": "stdout", "log": "bbb", "partial_message": "true", "partial_last": "true"},
            {"source": "stdout", "log": "done", "partial_message": "true", "partial_last": "false"},
        ):
            docker.sendall(json.dumps(["c0ffee", 1770059643, {**container, **record}]).encode())
        records = node.records(3, docker__container_id="c0ffee", kubernetes__pod_name="web")
    assert [record["message"] for record in records] == ["oops", "aaabbb", "done"]
    assert {record["_index"] for record in records} == {".orphaned.2026.02.02"}


def test_docker_is_heard_on_loopback_only(node):
    assert not listening("192.0.2.1", 24224)


def test_an_event(node):
    (record,) = node.records(1, systemd__u__MESSAGE_ID="7034")
    assert (record["message"], record["level"]) == ("It ended.\nTwice.", "err")
    assert (record["@timestamp"], record["_index"]) == ("2026-02-02T19:14:03.005000+00:00", ".operations.2026.02.02")
    assert record["systemd"]["u"]["SYSLOG_FACILITY"] == CHANNEL


def test_the_error_in_a_plugins_timer_shows_in_the_status(node):
    assert node.wait_for_status(lambda status: status["faults"])["last_fault"] == "IOError: the channel is busy"
