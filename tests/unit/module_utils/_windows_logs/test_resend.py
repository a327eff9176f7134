import json

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.state import Observation, Service
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.resend import Resend
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.service import Fluentd

PROGRAM = Fluentd({}, None, lambda place: {})
SERVICE = PROGRAM.launched(Service("fluentdwinsvc", "", "auto", True, [], False, {}), "config-a")
MOMENT = "1970-01-01T00:00:00.000Z"
DONE = {"sent": 1200, "dropped": 3, "kept": 0, "done": True}


class Node:
    """It answers a request with `report`, and then has `left` bytes set aside."""

    host = "n"

    def __init__(self, aside=99, report=DONE, left=0, age=0, **status):
        self.aside, self.report, self.left, self.age, self.written = aside, report, left, age, []
        place = PROGRAM.path("config-a").replace("\\", "/")
        self.status = {"format": 1, "config_dir": place, "started": MOMENT, "updated": MOMENT, "outputs": {}}
        self.status |= {"resend": {**DONE, "id": "an earlier run"}, **status}

    def observe(self):
        texts = {PROGRAM.path("state/status.json"): json.dumps(self.status)}
        files, sizes = {"original.json": ""}, {"rejected.jsonl": self.aside}
        return Observation(self.age, None, {SERVICE.name: SERVICE}, [], files, [], texts, {}, {}, sizes=sizes)

    def files(self, write):
        self.written += write
        if self.report:
            self.aside, self.status["resend"] = self.left, {**self.report, "id": next(iter(write.values())).decode()}

    def resend(self, check_mode=False):
        return Resend(PROGRAM, self, self.observe, timeout=-1).run(check_mode)


def test_it_says_what_became_of_the_records():
    assert Node().resend() == "records sent again: 1,200; dropped by a filter: 3"


def test_nothing_is_written_in_check_mode_or_without_such_records():
    checked, clean = Node(), Node(aside=0)
    assert ("would send 99 bytes" in checked.resend(True), clean.resend()) == (True, "no record is set aside")
    assert checked.written + clean.written == []


def earlier_release():
    node = Node()
    del node.status["resend"]
    return node


@pytest.mark.parametrize(
    ("node", "error", "writes"),
    [
        (Node(age=60), "no life for 60 s.*reconcile", 0),
        (earlier_release(), "earlier release.*upgrade", 0),
        (Node(outputs={"siem": {"failing": True, "last_error": "HTTP 503"}}), "failing, siem: HTTP 503", 0),
        (Node(report=None), "have not all arrived", 1),
        (Node(report={**DONE, "done": False}, last_refusal="HTTP 429"), "have not all arrived.*HTTP 429", 1),
        (Node(left=9, last_rejection="too old"), "still set aside: the latest refusal was: too old", 1),
    ],
)
def test_it_fails_unless_all_have_arrived(node, error, writes):
    with pytest.raises(NodeError, match=error):
        node.resend()
    assert len(node.written) == writes
