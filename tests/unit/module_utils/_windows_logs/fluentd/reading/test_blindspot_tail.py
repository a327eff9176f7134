import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize("between", ["nil", "start"])
@pytest.mark.parametrize("new", ["first is longer\\nb\\n", "c\\n", "a\\nx\\ny\\n"])
def test_a_file_that_is_emptied_in_place_is_read_from_its_start(run, between, new):
    found = run(
        f"""append('logs/a.log', "a\\nb\\n"); start; pass; File.write('logs/a.log', "{new}"); {between}; pass"""
    )
    assert found["read"] == ["a", "b", *new.split("\\n")[:-1]]


@pytest.mark.parametrize("between", ["nil", "start"])
@pytest.mark.parametrize("name", ["a.log.1", "a-20260202-141403.log", "a.old"])
def test_a_rotated_file_is_finished_before_its_successor_whatever_it_is_called(run, between, name):
    found = run(f"""
        append('logs/a.log', "1\\n"); start; pass
        append('logs/a.log', "2\\n"); File.rename('logs/a.log', 'logs/{name}'); append('logs/a.log', "3\\n")
        {between}; pass(3); append('logs/{name}', "late"); pass(30); start; pass""")
    assert (found["read"], found["lost"]) == (["1", "2", "3", "late"], 0)


def test_a_locked_file_is_reported_and_keeps_its_position(run):
    found = run("""
        append('logs/a.log', "1\\n"); start; pass
        lock('a.log'); append('logs/a.log', "2\\n"); append('logs/b.log', "b\\n"); pass; start; pass
        UNREADABLE.lasting.tap { lock; pass }""")
    assert (found["read"], "Permission denied" in found["it"][0]) == (["1", "b", "2"], True)


@pytest.mark.parametrize(("keeps_open", "expected"), [("true", (["1"], 0, 1)), ("false", ([], 1, 0))])
def test_a_file_deleted_during_a_pause_is_read_if_it_was_open_and_else_counted(run, keeps_open, expected):
    found = run(f"""
        full; append('logs/a.log', "1\\n"); start(keeps_open: {keeps_open}); pass
        [handles, PAUSES.lasting].tap {{ File.delete('logs/a.log'); pass; mend; pass }}""")
    assert (found["read"], found["lost"], found["it"][0]) == expected
    assert found["it"][1] == ["full"]


def test_a_backlog_waits_for_a_crowded_output_while_a_quiet_file_is_read(run):
    found = run("""
        output('a')[:crowded?] = true
        append('logs/busy.log', "busy\\n" * 50_000); start; pass
        append('logs/quiet.log', "quiet\\n"); pass(3)
        [output('a').got.size, output('a').got.last].tap { output('a')[:working?] = false; pass }""")
    assert (found["it"][0] <= 2001, found["it"][1], len(found["read"])) == (True, "quiet", 50_001)


def test_the_cost_of_a_round_and_the_open_files_are_bounded(run):
    found = run("""
        3000.times { append("logs/#{_1}.log", "a\\n") && File.utime(0, 0, "logs/#{_1}.log") }
        start(keeps_open: true); pass(20)
        looks = 0
        TracePoint.new(:c_call) { looks += 1 if _1.method_id == :stat }.enable { pass(1) }
        append('logs/7.log', "woken\\n"); pass(5)
        [looks, handles]""")
    assert (len(found["read"]), found["it"][0] < 1300, found["it"][1] <= 500) == (3001, True, True)


def test_patterns_ignore_letter_case_and_skip_archives(run):
    names = ["logs/A.LOG", "logs/x/y/b.log", "logs/Own/c.log", "logs/d.log.gz", "logs/.hidden.log", "logs/[e].log"]
    code = """given['names'].each { append(_1, "#{_1}\\n") }; start; pass"""
    found = run(code, ["logs/**/*.log", "logs/*.log.*"], ["LOGS/own/*"], names=names)
    assert sorted(found["read"]) == ["logs/A.LOG", "logs/[e].log", "logs/x/y/b.log"]


def test_the_positions_of_the_first_release_are_taken_over_and_stay_readable_for_it(run):
    found = run("""
        append('logs/a.log', "1\\n2\\n")
        path = File.expand_path('logs/a.log')
        append('state/a.pos', format("%s\\t%016x\\t%016x\\n", path, 2, File.stat(path).ino))
        start; pass; stop
        File.read('state/a.pos').scan(/^[^\\t]+\\t(\\h+)\\t\\h+/)""")
    assert (found["read"], found["it"]) == (["2"], [[f"{4:016x}"]])


@settings(max_examples=10)
@given(
    st.lists(st.text("a\u0a0a\u0100é😀", max_size=300), min_size=1, max_size=5),
    st.sampled_from([("utf-8", "UTF-8"), ("utf-8-sig", "UTF-8"), ("utf-16", "UTF-8"), ("utf-16-be", "UTF-16BE")]),
    st.integers(3, 400),
)
def test_lines_survive_any_cutting_and_a_byte_order_mark(run, lines, encodings, size):
    data = "".join(f"{line}\r\n" for line in lines).encode(encodings[0])
    pieces = [data[at : at + size].hex() for at in range(0, len(data), size)]
    code = "given['pieces'].each { append('logs/a.log', [_1].pack('H*')); start; pass(1) }"
    assert run(code, encoding=encodings[1], pieces=pieces)["read"] == lines


def test_long_lines_are_read_whole_and_not_saved_in_halves(run):
    code = """
        append('logs/0.log', (cri(['x' * 16_384] * 6, 'P') + cri('end')) * 20); start; pass
        [output('a').got.map(&:size).uniq, output('a').got.slice!(0..).size, File.size('state/a.journal')]"""
    sizes, count, journal = run(code, format="Cri")["it"]
    assert (sizes, count, journal < 16_384) == ([6 * 16_384 + 3], 20, True)


def test_a_slow_file_system_leaves_time_for_reading(run):
    found = run("""
        append('logs/a.log', "a\\n" * 40_000); start; scenario = self
        Watch.prepend(Module.new { define_method(:round) { |&report| scenario.sleep(2) && super(&report) } })
        pass(9)""")
    assert len(found["read"]) == 40_000
