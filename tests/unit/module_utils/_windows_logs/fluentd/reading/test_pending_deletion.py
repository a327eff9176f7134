"""Server 2019 keeps a deleted file's name while we have the file open, so its folder cannot be removed."""

import pytest

EITHER_WAY = pytest.mark.parametrize("opening", [":denied", ":allowed"])


@EITHER_WAY
@pytest.mark.parametrize("quiet_for", [1, 2.5, 300])
def test_a_quiet_file_is_read_to_its_end_and_let_go_within_ten_seconds(run, opening, quiet_for):
    found = run(f"""
        append('logs/a.log', "first\\n"); start(keeps_open: true); pass({quiet_for})
        append('logs/a.log', "last\\n"); delete_later('logs/a.log', {opening})
        [File.exist?('logs/a.log'), (pass(9.5); File.exist?('logs/a.log'))].tap {{ pass }}""")
    assert found == {"it": [True, False], "read": ["first", "last"], "lost": 0, "unreadable": [], "paused": []}


@EITHER_WAY
def test_a_file_that_has_not_changed_is_let_go_too(run, opening):
    found = run(f"""
        append('logs/a.log', "1\\n"); start(keeps_open: true); pass(100)
        delete_later('logs/a.log', {opening}); pass(9.5); File.exist?('logs/a.log')""")
    assert (found["it"], found["read"], found["lost"]) == (False, ["1"], 0)


def test_what_the_writer_adds_just_after_the_deletion_arrives(run):
    found = run("""
        append('logs/a.log', "1\\n"); start(keeps_open: true); pass
        delete_later('logs/a.log'); pass(4); append('logs/a.log', "2\\n"); pass; File.exist?('logs/a.log')""")
    assert (found["it"], found["read"], found["lost"]) == (False, ["1", "2"], 0)


@EITHER_WAY
def test_during_a_pause_it_is_closed_after_a_minute_and_the_rest_counts_as_lost(run, opening):
    found = run(f"""
        append('logs/a.log', "1\\n"); start(keeps_open: true); pass
        full; append('logs/a.log', "2\\n"); delete_later('logs/a.log', {opening})
        [55, 10].map {{ pass(_1); File.exist?('logs/a.log') }}.tap {{ mend; pass }}""")
    assert (found["it"], found["read"], found["lost"], found["unreadable"]) == ([True, False], ["1"], 1, [])


@EITHER_WAY
def test_a_shorter_pause_loses_nothing(run, opening):
    found = run(f"""
        append('logs/a.log', "1\\n"); start(keeps_open: true); pass
        full; append('logs/a.log', "2\\n"); delete_later('logs/a.log', {opening}); pass(50)
        mend; pass; File.exist?('logs/a.log')""")
    assert (found["it"], found["read"], found["lost"]) == (False, ["1", "2"], 0)


def test_a_file_that_is_denied_for_another_reason_keeps_its_position(run):
    found = run("""
        append('logs/a.log', "1\\n"); start(keeps_open: true); pass
        lock('a.log'); pass(20); append('logs/a.log', "2\\n"); pass
        troubles = UNREADABLE.lasting.uniq.size
        lock; pass; append('logs/a.log', "3\\n"); pass
        [troubles, handles]""")
    assert (found["it"], found["read"], found["lost"], found["unreadable"]) == ([1, 1], ["1", "2", "3"], 0, [])
