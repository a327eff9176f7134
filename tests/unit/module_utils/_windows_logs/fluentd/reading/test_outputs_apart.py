"""An output that has no room falls behind by itself."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PODS = {"format": "Cri", "paths": ["logs/*/*.log", "logs/*/*.log.*"]}
WORDS = """
    log = 'logs/app/0.log'; count = 0; write = ->(more) { append(log, cri(count...(count += more))) }
    both = -> { start(keeps_open: true, outputs: %w[a b]) }
"""


def numbers(*limits):
    return [str(number) for number in range(*limits)]


@pytest.mark.parametrize("between", ["nil", "both.call", "kill; both.call"])
def test_the_healthy_one_goes_on_and_the_other_catches_up(run, between):
    code = f"""{WORDS}
        write[10]; both.call; pass; full('b')
        3.times {{ write[5000]; rotate(log); pass }}; {between}; pass
        during = [output('a').got.size, output('b').got.size, handles, PAUSES.lasting, output('b').figures]
        mend('b'); pass; before = offered; write[100]; pass
        [during, output('b').got, offered - before, output('b').figures]"""
    found = run(code, **PODS)
    (*during, behind), caught_up, read_again, figures = found["it"]
    assert (during, behind["behind_bytes"] > 15_000 * 30, figures) == ([15010, 10, 1, []], True, {"behind_bytes": 0})
    assert (found["read"], caught_up, found["lost"]) == (numbers(15110), numbers(15110), 0)
    assert read_again == 100, "the two share the reading again"


@pytest.mark.parametrize("delete", ["File.delete(log)", "delete_later(log)", "delete_later(log, :allowed)"])
def test_no_file_is_held_for_it_and_what_it_misses_is_counted_for_it_alone(run, delete):
    code = f"""{WORDS}
        write[10]; both.call; pass; full('b'); write[500]; pass; write[7]; {delete}; pass(9.5)
        [handles, File.exist?(log)].tap {{ pass; mend('b'); pass }} + %w[a b].map {{ output(_1).lost }}"""
    found = run(code, **PODS)
    assert (found["it"], found["read"], found["lost"]) == ([0, False, 0, 507], numbers(517), 0)


def test_a_pod_without_room_holds_up_no_other_and_is_not_read_over_and_over(run):
    code = f"""{WORDS}
        full('a', /app/); write[50_000]; start; pass; append('logs/other/0.log', cri('healthy')); pass(3)
        [output('a').got.dup, PAUSES.lasting, offered <= 2001].tap {{ mend; pass }}"""
    found = run(code, **PODS)
    assert (found["it"], found["read"][1:]) == ([["healthy"], [], True], numbers(50_000))


def test_each_output_joins_the_pieces_of_a_line_for_itself(run):
    code = f"""{WORDS}
        append(log, cri('one ', 'P')); both.call; pass(1); full('b')
        append(log, cri('line') + cri('and ', 'P')); pass(1); both.call; append(log, cri('another')); pass
        mend('b'); pass; output('b').got"""
    found = run(code, **PODS)
    assert found["it"] == found["read"] == ["one line", "and another"]


def test_a_piece_is_not_joined_to_what_follows_a_gap(run):
    code = f"""{WORDS}
        append(log, cri('begun', 'P')); both.call; pass(1); full('b'); append(log, cri(' and ended')); pass(1)
        rotate(log); append(log, cri('next')); pass; Dir.glob("#{{log}}.*") {{ File.delete(_1) }}; pass
        mend('b'); pass; output('b').got"""
    assert run(code, **PODS)["it"] == ["begun", "next"]


@pytest.mark.parametrize(("outputs", "first"), [("a new", 10), ("a b new", 20)])
def test_a_new_output_goes_on_where_a_removed_one_was_or_else_with_the_others(run, outputs, first):
    code = f"""{WORDS}
        write[10]; both.call; pass; full('b'); write[10]; pass
        start(outputs: %w[{outputs}]); write[10]; pass; output('new').got"""
    assert run(code, **PODS)["it"] == numbers(first, 30)


def test_the_positions_that_earlier_releases_read_are_the_slowest_outputs(run):
    code = rf"""{WORDS}
        write[10]; append(log, cri('held', 'P')); size = File.size(log); both.call; pass(1); full('b'); write[10]; pass
        running = File.read('state/a.pos'); stop
        [size, *[running, File.read('state/a.pos')].map {{ _1.split("\t")[1].hex }},
         JSON.parse(File.read('state/a.json')).values.map {{ _1['message'].unpack1('m0') }}]"""
    size, *found = run(code, **PODS)["it"]
    assert found == [size, size, ["held"]]


def test_positions_that_another_release_has_moved_outrank_ours(run):
    code = rf"""{WORDS}
        write[10]; start; pass; stop; write[10]
        stat = File.stat(log)
        File.write('state/a.pos', format("%s\t%016x\t%016x\n", File.expand_path(log), stat.size, stat.ino))
        write[10]; start; pass"""
    assert run(code, **PODS)["read"] == numbers(10) + numbers(20, 30)


STEPS = [
    *("write[3]", "write[2500]", "rotate(log, keep: 3); write[1]", "pass(0.5)", "pass(8)", "step"),
    *("both.call", "kill; both.call"),
    *("full('a')", "full('b')", "mend('a')", "mend('b')", "append(log, cri('', 'P'))"),
]


@settings(max_examples=10)
@given(st.lists(st.sampled_from(STEPS), min_size=15, max_size=40))
def test_whatever_happens_each_line_arrives_once_in_order_or_a_loss_is_counted(run, steps):
    code = f"""{WORDS}
        write[1]; both.call; pass; {"; ".join(steps)}; write[1]; mend('a'); mend('b'); pass(30)
        [count, %w[a b].map {{ [output(_1).got, output(_1).lost] }}]"""
    found = run(code, **PODS)
    count, outputs = found["it"]
    for got, lost in outputs:
        arrived = [int(text) for text in got if text]
        assert arrived == sorted(set(arrived))
        assert len(arrived) == count or lost + found["lost"] > 0
    assert (found["unreadable"], found["paused"]) == ([], [])
