"""Docker and the event log, into the daily indices of Logging 4.2 to 4.4."""

import json
import socket

import pytest

from lab.world import listening
from support.log_node import LogNode

# windows_eventlog2 needs Windows. This takes its place, fails once, and emits one event.
EVENT_LOG = """
require 'fluent/plugin/input'
class EventLog < Fluent::Plugin::Input
  Fluent::Plugin.register_input('windows_eventlog2', self)
  helpers :storage, :timer
  config_param :tag, :string
  config_param :channels, :array
  config_param :read_existing_events, :bool
  config_param :preserve_qualifiers_on_hash, :bool, default: false

  def start
    super
    turns = 0
    timer_execute(:read, 0.1) { (turns += 1) == 1 ? raise(IOError, 'the channel is busy') : turns == 2 && emit }
  end

  def emit
    id = @preserve_qualifiers_on_hash ? 7034 : (0xC000 << 16) + 7034
    router.emit(@tag, Fluent::EventTime.now, { 'Channel' => @channels.first, 'Level' => '2', 'EventID' => id.to_s,
      'ProviderName' => 'Service Control Manager', 'TimeCreated' => '2026/02/02 19:14:03.5000000',
      'ProcessID' => '600', 'EventRecordID' => '9', 'Description' => "It ended.\\r\\nTwice.\\r\\n" })
  end
end
"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    settings = {"runtime": "docker", "es_layout": "daily", "event_channels": ["It's #{1+1}/Operational"]}
    with LogNode(tmp_path_factory.mktemp("pushed"), **settings) as node:
        (node.config / "plugins/in_windows_eventlog2.rb").write_text(EVENT_LOG)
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
    assert record["systemd"]["u"]["SYSLOG_FACILITY"] == "It's #{1+1}/Operational"


def test_the_error_in_a_plugins_timer_shows_in_the_status(node):
    assert node.wait_for_status(lambda status: status["faults"])["last_fault"] == "IOError: the channel is busy"
