import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import delivery

IDLE = {"reached": True, "delivered": 0, "buffered_bytes": 0, "failing": False}


def test_each_output_has_a_finding_and_a_dead_one_hides_no_other():
    outputs = {
        "dead": {**IDLE, "failing": True, "last_error": "HTTP 502"},
        "idle": IDLE,
        "new": {**IDLE, "reached": False},
    }
    found = [(hop.state, hop.detail) for hop in delivery.hops({"outputs": outputs}, "state", "")]
    assert found[0] == ("ok", "idle: 0 records confirmed, nothing waiting")
    assert (found[1][0], "dead: HTTP 502" in found[1][1], "new has confirmed no" in found[1][1]) == (
        "broken",
        True,
        True,
    )


def test_paused_reading_is_broken():
    *_, hop = delivery.hops({"outputs": {"a": IDLE}, "paused": "No space left on device"}, "state", "")
    assert (hop.hop, hop.state) == ("reading", "broken")


@pytest.mark.parametrize(
    ("status", "hop"),
    [
        ({"lost": 3, "last_loss": "the buffer was full"}, "lost"),
        ({"unreadable": ["Permission denied"]}, "reading"),
        ({"outputs": {"a": {**IDLE, "refused_streams": 1, "last_refusal": "HTTP 429"}}}, "streams"),
        ({"outputs": {"a": {**IDLE, "unaccounted": -1}}}, "sum"),
        ({"stranded_bytes": 9}, "stranded"),
        ({"faults": 1, "last_fault": "IOError"}, "faults"),
    ],
)
def test_warnings(status, hop):
    assert [one.hop for one in delivery.warnings(status, "state")] == [hop]
