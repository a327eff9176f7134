"""Docker's lines and the events cannot be read again."""

import pytest

WORDS = """
    relay = lambda do |names, mend_at|
      Relay.new(target(names)) { false }.tap do |own|
        own.define_singleton_method(:sleep, &->(seconds) { $scenario.send(:waited, seconds, mend_at) })
      end
    end
    $scenario = self
    def waited(seconds, mend_at) = (sleep(seconds); %w[a b].each { mend(_1) } if Blindspot.clock >= mend_at)
    line = ->(container) { { 'message' => container, 'container_id' => container } }
    event = { 'message' => 'event', 'channel' => 'System' }
    fates = -> { [*%w[a b].map { [output(_1).got, output(_1).lost] }, Blindspot.clock] }
"""


@pytest.mark.parametrize(("entry", "text"), [("line['web']", "web"), ("event", "event")])
def test_a_dead_output_counts_what_it_misses_while_the_other_goes_on(run, entry, text):
    found = run(f"""{WORDS}
        full('b'); output('b')[:working?] = false; relay[%w[a b], 99].pass_on([{entry}] * 3); fates.call""")
    assert found["it"] == [[[text] * 3, 0], [[], 3], 0]


@pytest.mark.parametrize(("outputs", "entry"), [("b", "line['web']"), ("b", "event"), ("b elsewhere", "event")])
def test_the_source_waits_while_that_holds_up_nothing_else(run, outputs, entry):
    found = run(f"""{WORDS}
        full('b'); output('b')[:working?] = false; relay[%w[{outputs}], 99].pass_on([{entry}]); fates.call""")
    (got, lost), seconds = found["it"][1:]
    assert (len(got), lost, seconds) == (1, 0, 99)


def test_a_slow_output_is_waited_for_and_the_other_gets_no_second_copy(run):
    found = run(f"{WORDS} full('b'); relay[%w[a b], 5].pass_on([event]); fates.call")
    assert found["it"] == [[["event"], 0], [["event"], 0], 5]


def test_a_container_without_room_holds_up_the_others_only_once(run):
    found = run(f"""{WORDS}
        full('a', /noisy/); own = relay[%w[a], 99]
        5.times {{ own.pass_on([line['noisy'], line['quiet']]) }}; fates.call""")
    assert (found["it"][0], found["it"][2] < 10) == ([["quiet"] * 5, 5], True)
