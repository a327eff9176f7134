"""Removal waits for what a node has buffered."""

import json
from types import SimpleNamespace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import client
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.state import Observation, Service
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.service import Fluentd
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.stopping import Drain

PROGRAM = Fluentd({}, None, lambda place: {})
CHUNK = "v1/outputs/store.0a/buffer.q01.log"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(client.time, "sleep", lambda seconds: None)


class Node:
    """Each look takes the next of `sizes`. A stop leaves `left_by_a_stop`."""

    host = "n"

    def __init__(self, *sizes, failing=False, left_by_a_stop=0, start_mode="auto", runs=True, file=CHUNK):
        self.sizes, self.failing, self.left, self.file = list(sizes), failing, left_by_a_stop, file
        self.start_mode, self.runs, self.stopped_at = start_mode, runs, []

    def observe(self):
        self.sizes = self.sizes[1:] or self.sizes
        return self.seen()

    def seen(self):
        output = {"failing": self.failing, "last_error": "HTTP 503.", "waiting": 40}
        texts = {PROGRAM.path("state/status.json"): json.dumps({"format": 1, "outputs": {"store": output}})}
        service = Service("fluentdwinsvc", "", self.start_mode, self.runs, [], False, {})
        sizes = {self.file: self.sizes[0], "log/fluentd-0.log": 7, "v1/positions/pods.pos": 7}
        return Observation(0, None, {service.name: service}, [], {"original.json": ""}, [], texts, {}, {}, sizes=sizes)

    def service(self, name, state):
        self.runs = state == "started"
        if not self.runs:
            self.stopped_at.append(self.sizes[0])
            self.sizes = [self.left]

    def drain(self, check_mode=False, timeout=5):
        installer = SimpleNamespace(program=PROGRAM, observe=self.observe, check_mode=check_mode)
        return Drain(installer, PROGRAM, self, timeout).complete(self.seen())


@pytest.mark.parametrize("runs", [True, False])
def test_it_stops_fluentd_only_once_the_backlog_has_shrunk(runs):
    node = Node(9_000_000, 6_000_000, 3_000_000, 500, runs=runs)
    node.drain()
    assert (node.stopped_at, node.runs) == ([500], False)


@pytest.mark.parametrize("check_mode", [False, True])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"failing": True}, r"4,000 bytes of buffered logs \(40 records\).*store: HTTP 503"),
        ({"failing": True, "file": "v1/buffer/buffer.b01.log"}, "4,000 bytes of buffered logs"),
        ({"file": "rejected.jsonl.1"}, "4,000 bytes of records that were set aside"),
        ({"start_mode": "disabled", "runs": False}, "Its service is disabled"),
    ],
)
def test_a_node_that_cannot_deliver_is_left_as_it_is(options, message, check_mode):
    node = Node(4000, **options)
    with pytest.raises(NodeError, match=message):
        node.drain(check_mode, timeout=0)
    assert (node.stopped_at, node.runs) == ([], options.get("runs", True))


def test_what_a_stop_leaves_behind_is_not_deleted():
    node = Node(0, left_by_a_stop=300)
    with pytest.raises(NodeError, match="300 bytes"):
        node.drain()
    assert node.runs
