"""Logs that are compressed, copied or deleted before they have been read."""

import pytest

PODS = {"format": "Cri", "paths": ["logs/*/*.log", "logs/*/*.log.*"]}
WRITE = "log = 'logs/app/0.log'; count = 0; write = ->(more) { append(log, cri(count...(count += more))) }\n"
# What is left of this release's state after an earlier one has run.
AS_AN_EARLIER_RELEASE = "File.delete('state/a.journal')"


def numbers(*ranges):
    return [str(number) for limits in ranges for number in range(*limits)]


@pytest.mark.parametrize("stop", ["stop", "kill", f"stop; {AS_AN_EARLIER_RELEASE}"])
@pytest.mark.parametrize("rotations", [1, 2, 4])
def test_what_was_compressed_while_stopped_is_read_once(run, stop, rotations):
    code = f"""{WRITE}
        start(keeps_open: true); 3.times {{ write[100]; pass; rotate(log, keep: 9) }}; write[100]; pass
        {stop}; {rotations}.times {{ write[3000]; rotate(log, keep: 9) }}; write[100]
        start(keeps_open: true); pass(20); start; pass"""
    found = run(code, **PODS)
    assert (found["read"], found["lost"]) == (numbers([500 + 3000 * rotations]), 0)


@pytest.mark.parametrize("state", ["nil", AS_AN_EARLIER_RELEASE])
def test_a_log_that_was_rotated_away_while_stopped_counts_as_a_gap(run, state):
    code = f"""{WRITE}
        write[100]; start; pass; stop; {state}
        3.times {{ write[400]; rotate(log, keep: 2) }}; write[100]; start; pass(20); start; pass"""
    found = run(code, **PODS)
    assert (found["read"], found["lost"]) == (numbers([100], [500, 1400]), 1)


@pytest.mark.parametrize(("quiet_for", "lost"), [(0, 1), (3600, 0)])
def test_a_pod_that_was_deleted_while_stopped_counts_if_it_was_writing(run, quiet_for, lost):
    code = f"""{WRITE}
        write[5]; rotate(log); write[5]; File.utime(0, Time.now - {quiet_for}, log); start; pass; stop
        FileUtils.rm_r('logs/app'); start; pass"""
    assert run(code, **PODS)["lost"] == lost


@pytest.mark.parametrize("keeps_open", ["true", "false"])
def test_rotations_during_a_pause_lose_nothing_and_leave_nothing_open(run, keeps_open):
    code = f"""{WRITE}
        write[10]; start(keeps_open: {keeps_open}); pass; full
        3.times {{ write[5000]; rotate(log); pass }}
        open_paths.grep(/deleted/).tap {{ mend; pass(20) }}"""
    found = run(code, **PODS)
    assert (found["it"], found["read"], found["lost"]) == ([], numbers([15010]), 0)


@pytest.mark.parametrize("opening", [":denied", ":allowed"])
def test_an_archive_is_not_read_beside_its_original(run, opening):
    code = f"""{WRITE}
        write[10]; start(keeps_open: true); pass; full; write[10]; rotate(log); pass(1)
        rotated = Dir.glob("#{{log}}.*").first
        File.binwrite("#{{rotated}}.gz", Zlib.gzip(File.binread(rotated))); pass(2)
        delete_later(rotated, {opening}); pass(70); mend; pass; File.exist?(rotated)"""
    found = run(code, **PODS)
    assert (found["it"], found["read"], found["lost"]) == (False, numbers([20]), 0)


@pytest.mark.parametrize(
    ("damage", "whole"),
    [("packed[0, packed.size / 2]", False), (r'"\0" * 99', False), ("''", False), ("packed + Zlib.gzip('')", True)],
)
def test_a_damaged_archive_gives_what_it_has_and_is_counted_once(run, damage, whole):
    code = f"""
        packed = Zlib.gzip(cri(0...20_000)); append('logs/app/0.log.20260202-000001.gz', {damage})
        append('logs/app/0.log', cri('live')); start; pass; start; pass"""
    found = run(code, **PODS)
    *unpacked, last = found["read"]
    assert (unpacked[:-1], last, found["lost"]) == (numbers([len(unpacked) - 1]), "live", int(not whole))
    assert len(unpacked) == 20_000 if whole else (len(unpacked) > 5000) == ("/ 2" in damage)


@pytest.mark.parametrize("between", ["nil", "pass(2)", "stop"])
def test_a_log_that_is_rotated_by_copying_is_read_once(run, between):
    found = run(f"""
        append('logs/a.log', "1\\n"); start; pass
        append('logs/a.log', "2\\n"); FileUtils.cp('logs/a.log', 'logs/a.log.1'); {between}
        File.write('logs/a.log', "3\\n"); start if '{between}' == 'stop'; pass(20); start; pass""")
    assert (found["read"], found["lost"]) == (["1", "2", "3"], 0)


def test_the_order_holds_when_the_clock_steps_back(run):
    code = f"""{WRITE}
        write[5]; start; pass; full; write[5]; rotate(log); write[5]; File.utime(0, Time.now - 3600, log); pass
        rotate(log); write[5]; File.utime(0, Time.now - 7200, log); pass; mend; pass"""
    assert run(code, **PODS)["read"] == numbers([20])


def test_the_lines_of_a_deleted_file_that_had_to_be_closed_are_counted(run):
    code = f"""{WRITE}
        write[5]; start(keeps_open: true); pass; full; append(log, cri('a', 'P')); write[70]; pass
        File.delete(log); pass(310); handles"""
    found = run(code, **PODS)
    assert (found["it"], found["lost"]) == (0, 70)


def test_the_trouble_with_a_file_goes_when_the_file_does(run):
    found = run(r"""
        append('logs/a.log', "1\n"); full; start; pass; lock('a.log'); mend; append('logs/a.log', "2\n"); pass
        UNREADABLE.lasting.uniq.size.tap { File.delete('logs/a.log'); pass }""")
    assert (found["it"], found["unreadable"], found["lost"]) == (1, [], 1)
