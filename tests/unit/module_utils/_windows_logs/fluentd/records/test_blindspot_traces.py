import pytest

from support.forwarding import pod_line, records, spec_with

SPEC = spec_with(filters=[{"type": "detectMultilineException"}])
WHOLE = {
    "a second line": ["System.ArgumentNullException: No.", "Parameter name: basket", "   at Shop.Till.Total(Basket b)"],
    "an empty line": ["java.io.IOException: 550", "", "\tat shop.Mail.send(Mail.java:12)"],
    "a cause's second line": [
        "x.Error: a",
        "\tat a.b(C.java:1)",
        "Caused by: y.Error: b",
        "more",
        "\tat d.e(F.java:2)",
    ],
    "German": ["System.Exception: Nein", "   bei Shop.Till.Total()", "   --- Ende der internen Stapelverfolgung ---"],
    "Japanese": ["System.Exception: いいえ", "   場所 Shop.Till.Total() 場所 C:\\src\\Till.cs:行 7"],
    "V8": ["V8 errors stack trace", "\t\teval at Foo.a (eval at Bar.z (my.js:10:3))", "\t\tat new Name (native)"],
    "Go's server": [
        "2027/01/02 10:00:00 http: panic serving 10.0.0.1:5: no basket",
        "goroutine 6 [running]:",
        "net/http.(*conn).serve.func1()",
        "\tC:/go/src/net/http/server.go:1850 +0xbf",
    ],
    "Python": ["Traceback (most recent call last):", '  File "a.py", line 1', "KeyError: 'debug'"],
    "the console logger": ["fail: Shop.Payment[1]", "      Refused", "      System.Exception: no", "         at A.B()"],
}


def sent(*lines):
    entries = [pod_line(f"{line}\r\n", time=number, id=f"id{number}") for number, line in enumerate(lines)]
    return records(SPEC, entries)


@pytest.mark.parametrize("lines", WHOLE.values(), ids=WHOLE)
def test_a_trace_is_one_record_and_an_error(lines):
    found = [(record["message"], record["level"]) for record in sent("before", *lines, "the next line")]
    assert found == [("before", "default"), ("\n".join(lines), "error"), ("the next line", "default")]


@pytest.mark.parametrize(
    "lines",
    [
        ["Error: no disk", "trying again", "", "done"],
        ["Error: no disk", *["waiting"] * 11, "   at home"],
        ["Error: no disk", "2027-01-02 10:00:00 INFO next", "   at home"],
        ["info: Shop.Till[0]", "warn: Shop.Till[0]"],
    ],
)
def test_lines_that_no_frame_claims_keep_their_own_time_and_id(lines):
    found = [(record["message"], record["viaq_msg_id"], int(record["timestamp"][-10:-1])) for record in sent(*lines)]
    assert found == [(line, f"id{number}", number) for number, line in enumerate(lines)]
