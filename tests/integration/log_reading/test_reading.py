"""Reading under trouble, through fluentd or its stand-in, and as far as a receiver."""

import gzip
import json
import shutil
import socket
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from support import releases, stored
from support.forwarding import output, spec_with
from support.log_node import Node, fresh, pod_log
from support.receiver import receiver

needs_fluentd = pytest.mark.skipif(not shutil.which("fluentd"), reason="needs fluentd on PATH")
CONFIGURE = "import json, sys; from support.log_node import Node; Node(sys.argv[1], **json.loads(sys.argv[2]))"
# windows_eventlog2 needs Windows. This takes its place, and emits the numbers from its bookmark up to that in a file.
EVENT_LOG = """
require 'fluent/plugin/input'
class EventLog < Fluent::Plugin::Input
  Fluent::Plugin.register_input('windows_eventlog2', self)
  helpers :parser, :storage, :timer
  config_param :tag, :string
  config_param :channels, :array
  config_param :read_existing_events, :bool
  config_param :render_as_xml, :bool

  def start
    super
    bookmarks = storage_create
    timer_execute(:read, 0.2) do
      newest = File.read(File.join(__dir__, '../../events')).to_i
      (bookmarks.get('system') || newest).to_i.succ.upto(newest) do |number|
        event = { 'message' => '<Channel>System</Channel>', 'Description' => "event #{number}" }
        router.emit(@tag, Fluent::EventTime.now, event)
      end
      bookmarks.put('system', newest.to_s)
    end
  end
end
"""


def to(**receivers):
    outputs = [{**output("http", url=f"{hook.url}/in"), "name": name} for name, hook in receivers.items()]
    spec = spec_with(outputs[0])
    spec["outputs"], spec["pipelines"][0]["outputRefs"] = outputs, list(receivers)
    return spec


def records(hook):
    return [record for _, _, body in list(hook.requests) for record in json.loads(body)]


def numbers(hook):
    return sorted(int(message.split()[0]) for message in hook.messages("/in"))


def events(hook):
    return [record["message"] for record in records(hook) if record["message"].startswith("event")]


def rotate(log, turn, keep):
    """As the kubelet does."""
    rotated = sorted(log.parent.glob("0.log.*"))
    for file in rotated[: max(len(rotated) - keep + 1, 0)]:
        file.unlink()
    for file in log.parent.glob("0.log.*[0-9]"):
        Path(f"{file}.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    log.rename(f"{log}.20260202-{turn:06}")
    log.touch()


def emit_events(node, newest):
    (node.config / "plugins/in_windows_eventlog2.rb").write_text(EVENT_LOG)
    (node.folder / "events.new").write_text(str(newest))
    (node.folder / "events.new").rename(node.folder / "events")


def wait_for_bookmark(node, number):
    file = node.folder / "state/v1/positions/event-log.json"
    node.wait(lambda: json.loads(file.read_text()) == {"system": str(number)}, "the bookmark")


@pytest.fixture
def hook():
    with receiver() as own:
        yield own


@pytest.fixture
def node(tmp_path, hook):
    with Node(tmp_path, forwarder=to(out=hook)) as own:
        yield own


def test_three_rotations_with_gzip_while_fluentd_is_stopped(node, hook):
    log = node.append(pod_log(), fresh(*range(100)))
    node.start()
    node.wait(lambda: len(numbers(hook)) == 100, "the first lines")
    node.stop()
    for turn in range(3):
        node.append(pod_log(), fresh(*range(100 + 800 * turn, 900 + 800 * turn)))
        rotate(log, turn, keep=2)
    node.append(pod_log(), fresh(2500))
    node.start()
    node.wait(lambda: 2500 in numbers(hook), "the last line")
    assert numbers(hook) == [*range(100), *range(900, 2501)]
    assert node.wait_for_status(lambda status: status["lost"])["lost"] == 1


def test_a_line_without_its_end_and_one_after_zeros(node, hook):
    fine, damaged = "I0102 09:00:00.000001 100 a.go:1] all is well", "E0102 09:05:00.000001 200 b.go:1] it is damaged"
    node.configure(extra_files=[f"{node.folder}/app/*.log"])
    node.append("app/export.log", "export started\r\nexport failed: the disk is full")
    node.append("log/kubelet/kubelet.log", f"{fine}\n{chr(0) * 4096}{damaged}\n")
    node.start()
    node.wait(lambda: len(records(hook)) == 5, "four lines and the start's")
    levels = {record["message"]: record["level"] for record in records(hook)}
    assert {"export started", "export failed: the disk is full"} < set(levels)
    assert (levels[fine], levels[damaged]) == ("info", "error")


@pytest.mark.parametrize("events_too", [False, pytest.param(True, marks=needs_fluentd)])
def test_no_file_in_state_stops_fluentd_when_it_holds_zeros(node, hook, events_too):
    traces = [{"name": "traces", "type": "detectMultilineException"}]
    spec = {**to(out=hook), "filters": traces}
    spec["pipelines"][0]["filterRefs"] = ["traces"]
    node.configure(forwarder=spec, event_channels=["System"] * events_too)
    if events_too:
        emit_events(node, 5)
    hook.status_for = lambda body: 503
    node.append(pod_log(), fresh(0, "System.Exception: 1"))
    node.append("log/kubelet/kubelet.log", "panic: half\n")
    node.start()
    node.wait_for_status(lambda status: status["failing"])
    if events_too:
        wait_for_bookmark(node, 5)
    node.kill()
    files = [file for file in (node.folder / "state").rglob("*") if file.is_file()]
    for file in files:
        file.write_bytes(bytes(max(file.stat().st_size, 9)))
    assert {".pos", ".journal", ".json", ".log"} <= {file.suffix for file in files}

    hook.status_for = lambda body: 200
    node.append(pod_log(), fresh("after"))
    node.start()
    node.wait(lambda: "after" in hook.messages("/in"), "a new line")
    assert hook.messages("/in") == ["0", "System.Exception: 1", "after"]
    if events_too:
        wait_for_bookmark(node, 5)
        emit_events(node, 6)
        node.wait(lambda: events(hook) == ["event 6"], "a new event")


@needs_fluentd
def test_events_go_on_where_they_were_when_their_position_holds_zeros(node, hook):
    node.configure(event_channels=["System"])
    emit_events(node, 5)
    node.start()
    wait_for_bookmark(node, 5)
    node.stop()
    (node.folder / "state/v1/positions/event-log.json").write_bytes(bytes(14))
    emit_events(node, 7)
    node.start()
    node.wait(lambda: events(hook) == ["event 6", "event 7"], "the events of the meantime")


def test_a_dead_output_holds_up_no_other_and_later_has_or_has_counted_every_line(node, hook):
    padding, count = " " + "x" * 4000, 6000
    with receiver() as dead:
        dead.status_for = lambda body: 503
        node.configure(forwarder=to(healthy=hook, dead=dead), buffer_limit_mib=32)
        node.start()
        log = node.append(pod_log(), fresh(*(f"{number}{padding}" for number in range(count))))
        node.wait_for_status(lambda status: status["outputs"]["healthy"]["delivered"] > count)
        rotate(log, 1, keep=2)
        node.append(pod_log(), fresh(*range(count, count + 100)))
        rotate(log, 2, keep=2)
        node.append(pod_log(), fresh(count + 100))
        status = node.wait_for_status(lambda status: status["outputs"]["healthy"]["delivered"] == count + 102)
        assert (status["paused"], status["lost"], status["outputs"]["dead"]["behind_bytes"] > 0) == (None, 0, True)

        rotate(log, 3, keep=2)  # deletes the first archive
        lost = node.wait_for_status(lambda status: status["lost"])["outputs"]["dead"]["lost"]
        dead.status_for = lambda body: 200
        node.wait(lambda: count + 100 in numbers(dead), "the dead output to catch up", 120)
        assert numbers(hook) == list(range(count + 101))
        assert numbers(dead) == [*range(count - lost), *range(count, count + 101)]


@needs_fluentd
def test_a_dead_output_counts_the_docker_lines_and_events_that_it_misses(node, hook):
    count, container = 6000, {"container_id": "c0ffee", "container_name": "/k8s_app_web_shop_uid-1_0"}
    with receiver() as dead:
        dead.status_for = lambda body: 503
        node.configure(forwarder=to(healthy=hook, dead=dead), buffer_limit_mib=32)
        node.configure(runtime="docker", event_channels=["System"])
        emit_events(node, 0)
        node.start()
        wait_for_bookmark(node, 0)
        with node.wait(lambda: socket.create_connection(("127.0.0.1", 24224)), "the forward input") as docker:
            for number in range(count):
                record = {**container, "source": "stdout", "log": f"{number} {'x' * 4000}"}
                docker.sendall(json.dumps(["c0ffee", int(time.time()), record]).encode())
        node.wait_for_status(lambda status: status["outputs"]["healthy"]["delivered"] > count)
        emit_events(node, 10)
        node.wait(lambda: len(events(hook)) == 10, "the events")

        dead.status_for = lambda body: 200
        status = node.wait_for_status(lambda status: status["delivered"] + status["lost"] == 2 * (count + 11))
        missed = count + 10 - len(numbers(dead)) - len(events(dead))
        assert (numbers(hook), status["outputs"]["dead"]["lost"], missed > 0) == (list(range(count)), missed, True)


@needs_fluentd
def test_a_rollback_skips_nothing_for_an_output_that_is_behind_and_the_way_up_repeats_nothing(node, hook, tmp_path):
    padding, count = " " + "x" * 4000, 6000
    with receiver() as dead:
        dead.status_for = lambda body: 503
        node.configure(forwarder=to(healthy=hook, dead=dead), buffer_limit_mib=32)
        log = node.append(pod_log(), fresh(*(f"{number}{padding}" for number in range(count))))
        node.start()
        node.wait_for_status(lambda status: status["outputs"]["healthy"]["delivered"] > count)
        node.stop()

        earlier = stored.with_own_code(releases.released("0.2.0", tmp_path / "release"))
        releases.run(sys.executable, "-c", CONFIGURE, node.folder, json.dumps(node.settings), env=earlier)
        assert not (node.config / "plugins/blindspot_journal.rb").exists()
        dead.status_for = lambda body: 200
        rotate(log, 1, keep=4)
        node.append(pod_log(), fresh(count))
        node.start()
        node.wait(lambda: len(numbers(dead)) > count, "the earlier release to deliver", 120)
        node.stop()

        rotate(log, 2, keep=4)
        node.append(pod_log(), fresh(count + 1))
        node.configure()
        node.start()
        node.wait(lambda: count + 1 in numbers(dead), "the last line")
        assert (numbers(dead), node.status()["lost"]) == (list(range(count + 2)), 0)


def test_a_file_that_stays_unreadable_shows_until_it_is_mended(node, hook):
    node.configure(metrics_port=9298)
    log = node.folder / pod_log()
    log.parent.mkdir(parents=True)
    log.symlink_to(log)  # root may read any file, but not a loop of links
    node.start()

    def shown(count):
        with urllib.request.urlopen("http://127.0.0.1:9298/metrics", timeout=10) as answer:
            return f"\nblindspot_logs_unreadable_files {count}\n" in answer.read().decode()

    node.wait(lambda: shown(1), "the trouble")
    log.unlink()
    node.append(pod_log(), fresh(1))
    node.wait(lambda: shown(0) and numbers(hook) == [1], "its end")


def test_a_metrics_port_that_is_taken_on_one_address_is_a_fault(node, hook):
    with socket.create_server(("0.0.0.0", 9299)):
        node.configure(metrics_port=9299)
        node.append(pod_log(), fresh(1))
        node.start()
        assert "EADDRINUSE" in node.wait_for_status(lambda status: status["faults"])["last_fault"]
        node.wait(lambda: numbers(hook) == [1], "the line")
