"""What crashes and power cuts leave in a log."""

import pytest

FINE = "I0102 09:00:00.000001    100 status.go:1] all is well"
DAMAGED = "E0102 09:05:00.000001    200 server.go:1] the checkpoint is damaged"


def test_a_last_line_without_its_end_is_sent_once_the_file_is_quiet(run):
    found = run(r"""
        append('logs/export.log', "export started\r\nexport failed: the disk is full"); start; pass(2)
        output('a').got.dup.tap { pass(3); start; pass }""")
    assert (found["it"], found["read"]) == (["export started"], ["export started", "export failed: the disk is full"])


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16LE", "UTF-16BE"])
@pytest.mark.parametrize("line_end", [r"\n", r"\r\n"])
def test_its_end_makes_no_empty_record_when_it_comes(run, encoding, line_end):
    code = f"""
        write = ->(text) {{ append('logs/a.log', text.encode('{encoding}')); pass }}
        start; write['a']; write["{line_end}"]; write['b']; write["{line_end}{line_end}c{line_end}"]"""
    assert run(code, encoding=encoding)["read"] == ["a", "b", "", "c"]


def test_a_writer_that_stops_within_a_character_loses_none(run):
    found = run(r"""start; append('logs/a.log', "caf\xC3"); pass; append('logs/a.log', "\xA9 noir\n"); pass""")
    assert found["read"] == ["caf", "é noir"]


@pytest.mark.parametrize("zeros", [1, 4096, 300_000, 17 * 2**20])
@pytest.mark.parametrize("line_end", ["\n", ""])
def test_zeros_are_left_out_and_the_line_after_them_is_a_record_of_its_own(run, zeros, line_end):
    code = r"""append('logs/a.log', given['parts'].join("\0" * given['zeros'])); start; pass(15)"""
    found = run(code, format="Kubelet", parts=[FINE + line_end, f"{DAMAGED}\n"], zeros=zeros)
    assert (found["read"], found["lost"]) == ([FINE, DAMAGED], 0)


def test_zeros_end_a_pods_split_line_and_those_that_it_prints_are_kept(run):
    code = r"""
        append('logs/0.log', cri('half', 'P') + "\0" * 9 + cri('torn').chop + "\0\0" + cri("a#{"\0" * 20}b"))
        start; pass"""
    assert run(code, format="Cri")["read"] == ["half", "torn", "a" + "\0" * 20 + "b"]


def test_zeros_at_the_end_are_room_that_the_writer_fills(run):
    found = run(r"""
        append('logs/a.log', "1\n".ljust(65_536, "\0")); start; pass
        File.write('logs/a.log', "2\n", 2); File.utime(0, 0, 'logs/a.log'); pass; File.delete('logs/a.log'); pass""")
    assert (found["read"], found["lost"]) == (["1", "2"], 0)
