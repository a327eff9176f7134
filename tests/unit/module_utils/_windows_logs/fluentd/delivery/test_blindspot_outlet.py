"""What all kinds of output share: who is blamed, who waits, and that each record has one fate."""

import json
import re

import pytest

from support.forwarding import output, play, routing, spec_with

SPLUNK = {"authentication": {"token": {"secretName": "splunk", "key": "hec"}}}
FIELDS = {"loki": {}, "otlp": {}, "http": {}, "splunk": SPLUNK, "elasticsearch": {"index": "logs", "version": 8}}
# Refuses each request that has the word, with the status.
REFUSE = "refuse = ->(word, *answer) { rig.store = ->(request) { answer if request[:body].include?(word) } }\n"


def own(kind="http", **fields):
    return routing(spec_with(output(kind, **FIELDS.get(kind, {}), **fields)), {"splunk": {"hec": "hush"}})


def run(script, kind="http", **options):
    return play(own(kind), REFUSE + script, **options)["out"]


def arrived(result):
    """The words such as `line-1` in the requests that were taken."""
    bodies = [request["body"] for request in result["requests"] if request.get("status") == "200"]
    return re.findall(r"\b(?:line|good|sick)-\d+", "".join(bodies))


def fates(result):
    return {name: result[name] for name in ("delivered", "waiting", "dropped", "rejected", "lost") if result[name]}


@pytest.mark.parametrize("kind", FIELDS)
def test_a_store_that_refuses_everything_is_failing_and_gets_all_once_it_is_mended(kind):
    script = """
        refuse.('', 400, 'no')
        rig.write('web', *Array.new(200) { "line-#{_1}" })
        rig.write('lone', 'line-200')
        rig.run(60)
        rig.status.tap { rig.store = nil; rig.run(11) }"""
    result = run(script, kind)
    assert (fates(result["value"]), result["value"]["failing"]) == ({"waiting": 201}, True)
    assert (fates(result), result["failing"]) == ({"delivered": 201}, False)
    assert [word for word in arrived(result) if word != "line-200"] == [f"line-{number}" for number in range(200)]
    assert len(result["requests"]) < 60


@pytest.mark.parametrize("bad", [[0], [199], [50, 51, 52, 53, 120], list(range(199))], ids=len)
def test_a_record_is_blamed_when_the_store_takes_others_of_its_stream(bad):
    script = """
        refuse.('poison', 400, 'no')
        rig.write('web', *Array.new(200) { given['bad'].include?(_1) ? 'poison' : "line-#{_1}" })
        rig.run(1)"""
    result = run(script, bad=bad)
    assert (fates(result), result["failing"]) == ({"delivered": 200 - len(bad), "rejected": len(bad)}, False)
    assert {json.loads(entry["record"])["message"] for entry in result["aside"]} == {"poison"}


def test_a_good_record_behind_a_whole_chunk_of_bad_ones_frees_its_stream():
    script = """
        refuse.('poison', 400, 'no')
        rig.write('web', *['poison' + 'x' * 100_000] * 10, 'x' * 100_000)
        rig.run(5)"""
    assert fates(run(script)) == {"delivered": 1, "rejected": 10}


def test_a_lone_record_is_blamed_only_once_the_store_takes_another():
    script = """
        refuse.('poison', 400, 'no')
        rig.write('lone', 'poison')
        rig.run(30)
        rig.status.tap { rig.write('web', 'line-1'); rig.run(2) }"""
    result = run(script)
    assert (fates(result["value"]), fates(result)) == ({"waiting": 1}, {"delivered": 1, "rejected": 1})


def test_the_refused_last_lines_of_a_pod_do_not_wait_for_ever():
    script = """
        refuse.('poison', 400, 'no')
        rig.write('gone', *['poison'] * 10)
        rig.run(100, step: 1) { rig.write('web', 'line-1') }
        rig.status.tap { rig.run(40, step: 1) { rig.write('web', 'line-1') } }"""
    result = run(script)
    assert (result["value"]["rejected"], result["rejected"], result["refused_streams"]) == (0, 10, 0)


def test_a_lone_record_is_blamed_when_a_mended_store_takes_only_the_other():
    script = """
        refuse.('', 403, 'no')
        rig.write('web', 'line-1') && rig.run(7) && rig.write('lone', 'poison') && rig.run(30)
        refuse.('poison', 400, 'no')
        rig.run(25)"""
    assert fates(run(script)) == {"delivered": 1, "rejected": 1}


def test_a_lone_record_is_blamed_when_the_store_takes_another_at_the_same_time():
    script = """
        refuse.('', 403, 'no')
        rig.write('web', 'line-1') && rig.write('lone', 'poison') && rig.run(30)
        rig.store = lambda do |request|
          rig.clock += 0.01
          next [400, 'no'] if request[:body].include?('poison')

          rig.router.outlets.first.ship # a second sender overtakes this one
          nil
        end
        rig.run(25)"""
    assert fates(run(script)) == {"delivered": 1, "rejected": 1}


def test_a_store_that_is_mended_between_two_requests_gets_no_record_blamed():
    script = "rig.write('web', *Array.new(4) { %(line-#{_1}) }); rig.run(1)"
    assert fates(run(script, answers=[(400, "no")] * 3)) == {"delivered": 4}


@pytest.mark.parametrize(("kind", "status"), [("loki", 429), ("http", 403), ("http", 400), ("splunk", 502)])
def test_refused_streams_hold_up_no_other_even_when_their_share_is_full(kind, status):
    script = """
        refuse.('sick', given['status'], 'no')
        late = []
        rig.run(40) do |step|
          5.times { |pod| rig.write("sick#{pod}", *["sick-0 #{'x' * 5000}"] * 5) }
          late << step if rig.write('web', "good-#{step}").any? || rig.status[:delivered] < step - 16
        end
        rig.run(4)
        late"""
    result = run(script, kind, status=status, limit=2**21)
    assert (result["value"], arrived(result)) == ([], [f"good-{step}" for step in range(160)])
    assert (result["refused_streams"], result["rejected"], "shop/sick" in result["last_refusal"]) == (5, 0, True)
    assert 2**21 * 0.75 <= result["buffered_bytes"] < 2**21 * 1.1


def test_a_stream_that_filled_the_buffer_in_an_outage_leaves_room_for_others_afterwards():
    script = """
        rig.store = ->(_request) { raise Errno::ECONNREFUSED }
        rig.run(10) { rig.write('sick', *["sick-0 #{'x' * 5000}"] * 20) }
        refused = rig.write('web', 'good-0')
        refuse.('sick', 429, 'no')
        rig.run(11)
        [refused, rig.write('web', 'good-1')].tap { rig.run(1) }"""
    result = run(script, limit=2**21)
    assert (result["value"], arrived(result)) == ([["out"], []], ["good-1"])


def test_an_output_that_may_drop_loses_only_the_refused_stream():
    script = """
        refuse.('sick', 429, 'no')
        rig.run(10) { |step| rig.write('sick', *["sick-0 #{'x' * 5000}"] * 20) && rig.write('web', "good-#{step}") }
        rig.run(2)"""
    result = play(own("loki", tuning={"deliveryMode": "AtMostOnce"}), REFUSE + script, limit=2**21)["out"]
    assert (len(arrived(result)), result["lost"] + result["waiting"], result["lost"] > 0) == (40, 800, True)


@pytest.mark.parametrize(
    "headers",
    [{"Retry-After": "30"}, {"Retry-After": "Mon, 02 Feb 2026 10:00:30 GMT", "Date": "Mon, 02 Feb 2026 10:00:00 GMT"}],
    ids=["seconds", "date"],
)
def test_retry_after_holds_for_all_streams(headers):
    script = "rig.write('a', 'line-1'); rig.write('b', 'line-2'); rig.run(35)"
    result = run(script, "loki", answers=[(429, "", headers)])
    first, *later = (request["at"] for request in result["requests"])
    assert ([time - first for time in later], result["delivered"]) == ([30, 30], 2)


def test_a_dead_store_is_asked_at_the_pace_of_one_stream():
    script = """
        rig.store = ->(_request) { raise Errno::ECONNREFUSED }
        50.times { rig.write("pod#{_1}", 'line-1') }
        rig.run(60)"""
    result = run(script, "loki")
    assert (len(result["requests"]), result["failing"], result["waiting"]) == (9, True, 50)


@pytest.mark.parametrize("answer", ["[429, '']", "raise Net::ReadTimeout"])
def test_a_request_that_is_too_much_for_the_store_shrinks_until_it_passes(answer):
    script = f"""
        rig.store = ->(request) {{ {answer} if request[:body].size > 100_000 }}
        rig.write('web', *['x' * 5000] * 150)
        rig.run(60)"""
    assert fates(run(script, "loki")) == {"delivered": 150}


def test_many_quiet_pods_make_few_requests_and_no_line_waits_ten_seconds():
    script = """
        late = 0
        rig.run(25, step: 1) do |second|
          late += 1 if rig.status[:delivered] < (second - 6) * 250
          250.times { rig.write("pod#{_1}", 'line-1') }
        end
        late"""
    result = run(script, "loki")
    assert result["value"] == 0
    assert len([request for request in result["requests"] if request["at"] > 1001]) / 24 < 43


def test_a_kill_repeats_nothing_that_was_confirmed():
    script = """
        refuse.('sick', 429, 'no')
        rig.write('sick', 'sick-1') && rig.write('web', 'good-1')
        rig.run(3)
        rig.store = nil
        rig.start
        rig.run(1)
        rig.chunks"""
    result = run(script)
    assert (arrived(result), result["received"], result["value"]) == (["good-1", "sick-1"], 1, [])


@pytest.mark.parametrize("restart", ["", "rig.start"], ids=["running", "after a restart"])
@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        ("text[text.index('line-1'), 6] = 0.chr * 6", {"delivered": 2, "lost": 1}),
        ("text.replace(0.chr * text.size)", None),
        ("text.slice!(-9..)", {"delivered": 2, "rejected": 1}),
    ],
    ids=["zeros in a line", "only zeros", "cut short"],
)
def test_a_damaged_chunk_costs_only_its_damaged_records(damage, expected, restart):
    script = f"""
        rig.write('web', 'line-0', 'line-1', 'line-2')
        File.binwrite(rig.chunks.first, File.binread(rig.chunks.first).tap {{ |text| {damage} }})
        {restart}
        rig.run(1)
        rig.chunks"""
    result = run(script, "splunk")
    assert (fates(result), result["value"]) == (expected or {"lost": 1 if restart else 3}, [])


def test_a_disk_that_fills_up_takes_nothing_of_a_batch():
    script = """
        rig.write('web', 'line-0')
        File.singleton_class.prepend(Module.new do
          def binwrite(path, text, **) = $full ? super(path, text[0, 50], mode: 'ab') && raise(Errno::ENOSPC) : super
        end)
        $full = true
        [rig.write('web', 'line-1'), rig.write('new', 'line-2')].tap { $full = false; rig.run(1) } << rig.chunks"""
    result = run(script)
    assert (result["value"], fates(result), arrived(result)) == ([["out"], ["out"], []], {"delivered": 1}, ["line-0"])


def test_records_that_make_way_in_the_file_of_those_set_aside_count_as_lost():
    script = """
        7.times { rig.write('gone', *['x' * 900_000] * 6) }
        Dir.glob(rig.folder + '/rejected.*').sum { File.foreach(_1).count }"""
    drop = {"type": "drop", "drop": [{"test": [{"field": ".kubernetes.labels.a", "matches": "b"}]}]}
    result = play(routing(spec_with(filters=[drop])), script, {"gone": "gone"})["out"]
    assert (fates(result), result["value"]) == ({"rejected": 18, "lost": 24}, 18)


@pytest.mark.parametrize("kind", [*FIELDS, "syslog"])
def test_the_deepest_json_that_is_parsed_arrives(kind):
    more = {
        "syslog": {"url": "tcp://relay:514", "payloadKey": "{.structured}"},
        "splunk": {"indexedFields": [".level"]},
    }
    fields = {**FIELDS.get(kind, {}), **more.get(kind, {})}
    spec = spec_with(output(kind, **fields), filters=[{"type": "parse"}])
    script = """rig.write('web', *[99, 100, 101].map { '{"a":' * _1 + '"line-1"' + '}' * _1 }); rig.run(1)"""
    result = play(routing(spec, {"splunk": {"hec": "hush"}}), script)["out"]
    assert (fates(result), len(arrived(result))) == ({"delivered": 3}, 3)
