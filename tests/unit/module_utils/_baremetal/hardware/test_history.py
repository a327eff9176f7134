from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware import record
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware.history import (
    MOST_CHANGES,
    History,
)
from lab.baremetal import hosts


def reading(gib=64, bios="1"):
    return record.read({**hosts.record("a"), "ramMebibytes": gib * 1024, "firmware": {"bios": {"version": bios}}})


def after(*copies, ours=()):
    """The changes after each (status, HardwareData) in turn, with a restart between any two."""
    text = None
    for now, (status, data) in enumerate(copies):
        history = History.resume(text, "uid")
        history.observe_record(status, data, [one.digest for one in ours], now)
        text = history.text()
    return [(event.change.old, event.change.new) for event in history.events]


HALVED = [("64 GiB", "32 GiB")]


def test_first_sight_and_a_gap_are_no_change():
    assert after((None, None), (reading(), None), (None, None), (None, reading()), (reading(), reading())) == []


def test_a_change_in_either_copy_counts_once():
    old, new = reading(), reading(32)
    assert after((old, old), (new, old), (None, old), (new, old), (new, new)) == HALVED
    assert after((old, old), (old, None), (old, new), (new, new)) == HALVED


def test_our_own_write_and_its_undoing_are_no_change():
    old, ours = reading(), reading(32, "2")
    assert after((old, old), (old, ours), (ours, ours), (ours, old), (old, old), ours=[ours]) == []


def test_after_our_write_an_edit_and_a_new_inspection_each_meet_their_own_history():
    old, ours = reading(), reading(32, "2")
    assert after((old, None), (ours, None), (reading(32, "3"), None), ours=[ours]) == [("version 2", "version 3")]
    assert after((old, None), (ours, None), (reading(128), None), ours=[ours]) == [("64 GiB", "128 GiB")]


def test_sources_are_not_compared_with_each_other():
    history = History.resume(None, "uid")
    history.observe_record(reading(), None, (), 1)
    history.observe_live(reading(32), 2)
    assert history.events == []


def test_a_new_object_of_the_same_name_starts_afresh():
    history = History.resume(None, "first")
    history.observe_live(reading(), 1)
    history = History.resume(history.text(), "second")
    history.observe_live(reading(32), 2)
    assert history.events == []


def test_changes_expire_and_flapping_is_bounded():
    history = History.resume(None, "uid")
    for now in range(1, 10):
        history.observe_live(reading(64 >> now % 2), now)
    assert [event.time for event in history.events] == [8, 9]
    history.expire(8)
    assert [event.time for event in history.events] == [9]
    for now in range(MOST_CHANGES + 5):
        history.observe_live(reading(bios=str(now)), now)
    assert len(history.events) == MOST_CHANGES
