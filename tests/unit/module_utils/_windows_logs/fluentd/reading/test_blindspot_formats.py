import datetime
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import events
from support.ruby import ruby as with_everything

ruby = partial(with_everything, needs=["blindspot_joiner"])
PATH = "C:/var/log/pods/shop_web_uid/app/0.log"
STAMP = "2026-02-02T14:14:03.5-05:00"


def node_messages(*lines):
    code = (
        """NodeFormat.new('h').read(given.map { |line| "#{line}\\n".b }, 'C:/k/kubelet.log', 0).map { _1['message'] }"""
    )
    return ruby(code, [*lines, "I0101 00:00:00.000000 1 a.go:1] ends the entry before"])


@settings(max_examples=15)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\n")), max_size=4), st.integers(1, 5))
def test_lines_survive_any_cutting_with_a_restart_after_each_piece(texts, size):
    lines = []
    for text in texts:
        pieces = [text.encode()[at : at + size] for at in range(0, len(text.encode()), size)]
        lines += [f"{STAMP} stdout P ".encode() + piece + b"\n" for piece in pieces]
        lines.append(f"{STAMP} stdout F\n".encode())
    code = f"""
        state = '{{}}'
        given.flat_map do |hex|
          format = CriFormat.new('h').tap {{ _1.restore(state) }}
          format.read([[hex].pack('H*')], '{PATH}', 0).map {{ utf8(_1['message']) }}.tap {{ state = format.dump }}
        end"""
    assert ruby(code, [line.hex() for line in lines]) == texts


def test_a_step_that_fails_can_be_repeated(tmp_path):
    code = f"""
        joiner = Joiner.new(CriFormat.new('h'), given)
        read = ->(format, text) {{ format.read(["{STAMP} stdout #{{text}}\\n".b], '{PATH}', 0) }}
        joiner.step {{ read[_1, 'P a'] }}
        (joiner.step {{ read[_1, 'P b'] && raise('full') }} rescue nil)
        joiner.step {{ read[_1, 'P b'] }}
        entries = nil
        Joiner.new(CriFormat.new('h'), given).step {{ entries = read[_1, 'F c'] }}
        entries.map {{ _1['message'] }}"""
    assert ruby(code, str(tmp_path / "joining.json")) == ["abc"]


def test_ids_repeat_only_for_the_same_line_in_the_same_place():
    code = """given.map { |host, path, offset, line| CriFormat.new(host).read([line.b], path, offset)[0]['id'] }"""
    line = f"{STAMP} stdout F same\n"
    first = ("a", PATH, 0, line)
    rotated = ("a", f"{PATH}.20260202-141403", 0, line)
    others = [("b", PATH, 0, line), ("a", PATH.replace("web", "db"), 0, line), ("a", PATH, 7, line)]
    ids = ruby(code, [first, rotated, *others, ("a", PATH, 0, line.replace("same", "else"))])
    assert ids[0] == ids[1]
    assert len(set(ids)) == 5


@pytest.mark.parametrize(
    ("stamp", "now", "expected"),
    [
        ("0202 14:14:03", "2026-02-02T19:14:05Z", "2026-02-02T19:14:03Z"),
        ("1231 23:59:59", "2027-01-01T05:00:01Z", "2027-01-01T04:59:59Z"),
        ("1231 12:00:00", "2027-01-01T12:00:00Z", "2026-12-31T17:00:00Z"),
        ("0101 00:00:01", "2027-01-01T04:59:59Z", "2027-01-01T05:00:01Z"),
        ("0229 00:00:00", "2026-06-01T00:00:00Z", "2024-02-29T05:00:00Z"),
        ("1399 00:00:00", "2026-06-01T00:00:00Z", None),
    ],
)
def test_klog_times_at_utc_minus_five(stamp, now, expected):
    second = ruby("NodeFormat.klog_second(given[0], Time.iso8601(given[1]).localtime)", [stamp, now], TZ="EST5")
    assert second == (expected and datetime.datetime.fromisoformat(expected).timestamp())


def test_a_stack_joins_its_line_and_what_follows_does_not():
    fatal = ["F0202 14:14:03.000000 1 a.go:1] died", "goroutine 1 [running]:", "main.main()", "\t/a.go:1 +0x1"]
    assert node_messages(*fatal, "unknown", "also unknown") == ["\n".join(fatal), "unknown", "also unknown"]


def test_a_klog_entry_keeps_its_unindented_lines():
    entry = ["E0603 20:28:40.552050    6156 server.go:283] output: Get-Item : no such path", "At line:1 char:2"]
    entry += ["+ (Get-Item -Path c:\\mnt).Target", " ", ", error: exit status 1"]
    others = ["2026/06/03 20:28:41 http: TLS error", "I0603 20:28:41.000000 6156 server.go:113] next", "panic: boom"]
    assert node_messages(*entry, *others) == ["\n".join(entry), *others]


def test_the_names_and_times_of_the_windows_machine_config_operator():
    code = """NodeFormat.new('h').read([given.b] * 2, 'C:/var/log/wicd/wicd-20260202-141403.log', 0)[0]"""
    entry = ruby(code, "time=2026-02-02T19:14:03.5Z level=INFO msg=up\n")
    assert (entry["time"], entry["path"]) == (1770059643_500_000_000, "C:/var/log/wicd/wicd.log")


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("", "a\nsold out"),
        ("Die Meldungsressource ist nicht vorhanden.\r\n", "Die Meldungsressource ist nicht vorhanden.\na\nsold out"),
        ("The shop has sold out.", "The shop has sold out."),
    ],
)
def test_an_event_whose_message_resource_is_missing_keeps_its_data(description, expected):
    event = events.event(description, ["a", "", "sold out"], level=3)
    code = "EventLogFormat.new('h').convert(7, given).map { [utf8(_1['message']), _1['time'], _1['level']] }"
    assert ruby(code, event) == [[expected, 1770059643_005000000, "warn"]]


def test_an_event_keeps_its_named_data_and_what_says_whose_it_is():
    event = events.event("", {"Name.Full": "<a> & 'b'", "Empty": ""}, keywords="0x8020000000000000", sid="S-1-5-18")
    own = {
        "message": event["message"].partition("<EventData>")[0]
        + "<UserData><Cleared><Who>ann</Who></Cleared></UserData>"
    }
    named, cleared = ruby(
        "given.map { EventLogFormat.new('h').convert(7, _1).first['fields']['windows_event'] }", [event, own]
    )
    assert cleared["data"] == {"Who": "ann"}
    assert named == {
        "record_number": "9",
        "task": "12544",
        "keywords": "0x8020000000000000",
        "outcome": "success",
        "user_sid": "S-1-5-18",
        "data": {"Name_Full": "<a> & 'b'", "Empty": ""},
    }


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["14:14:03", "14:14:04"]),
            st.sampled_from(["", ".5", ".0000001", ".123456789"]),
            st.sampled_from(["Z", "-05:00"]),
            st.sampled_from(["stdout F", "stdout F ", "stderr F ", "stdout P "]),
            st.sampled_from(["", "text", "text\r", "Z stdout F "]),
        ),
        min_size=8,
        max_size=30,
    )
)
def test_a_pods_line_gives_the_same_entry_whatever_came_before(parts):
    code = f"""
        lines = given.map {{ format("2026-02-02T%s%s%s %s%s\\n", *_1).b }}
        state, offset = '{{}}', 0
        alone = lines.flat_map do |line|
          own = CriFormat.new('h').tap {{ _1.restore(state) }}
          own.read([line], '{PATH}', offset).tap {{ state, offset = own.dump, offset + line.bytesize }}
        end
        [alone, CriFormat.new('h').read(lines, '{PATH}', 0)]"""
    alone, together = ruby(code, parts)
    assert alone == together


def test_a_line_keeps_the_id_that_the_last_release_gave_it():
    code = f"CriFormat.new('h').read([given.b] * 2, '{PATH}', 0).map {{ _1['id'] }}"
    assert ruby(code, f"{STAMP} stdout F same\n") == ["GJCD3hoScwBxpgkh6RxrJg==", "GJCD3hoScwBxpglf6RxrJg=="]


@pytest.mark.parametrize(
    ("now", "previous", "expected"),
    [
        ("05:30:02", None, "05:30:00"),
        ("06:30:02", "05:10:00", "06:30:00"),
        ("09:00:00", "05:29:00", "05:30:00"),
        ("09:00:00", "06:05:00", "06:30:00"),
    ],
)
def test_a_klog_time_in_the_hour_that_repeats(now, previous, expected):
    code = """
        now, previous = given.map { _1 && Time.iso8601("2026-11-01T#{_1}Z").localtime }
        Time.at(NodeFormat.klog_second('1101 01:30:00', now, previous&.to_i)).utc.strftime('%T')"""
    assert ruby(code, [now, previous], TZ="EST5EDT,M3.2.0,M11.1.0") == expected
