"""A backlog, and the records that were set aside, pass the filters in force."""

import json

import pytest

from support.forwarding import HOOK, bodies, output, play, routing, spec_with

DOWN = "rig.store = ->(_request) { raise Errno::ECONNREFUSED }\n"
CHANGE = "rig.store = nil; rig.start(1)\n"
RESEND = "File.write(rig.folder + '/resend.request', 'run-1')\n"


def drop(field, pattern):
    return {"type": "drop", "drop": [{"test": [{"field": field, "matches": pattern}]}]}


def prune(*fields):
    return {"type": "prune", "prune": {"in": list(fields)}}


def with_filters(*filters, name="out", **options):
    return routing(spec_with({**HOOK, "name": name}, filters=filters, **options))


def taken(result):
    requests = [request for request in result["requests"] if request.get("status") == "200"]
    return [record for body in bodies({"requests": requests}) for record in body]


def messages(result):
    return [record["message"] for record in taken(result)]


def test_a_new_drop_applies_to_the_backlog_and_the_rest_keeps_its_bytes():
    script = f"{DOWN} rig.write('web', 'secret', 'plain'); rig.run(1); {CHANGE} rig.run(1); rig.chunks"
    result = play([with_filters(), with_filters(drop(".message", "secret"))], script)["out"]
    assert taken(result) == bodies(result)[0][1:]
    assert (result["received"], result["dropped"], result["delivered"], result["value"]) == (2, 1, 1, [])


def test_a_new_prune_applies_to_the_backlog_also_in_otlps_attributes():
    specs = [spec_with(output("otlp"), filters=own) for own in ([], [prune(".kubernetes.labels.team")])]
    script = f"rig.write('web', 'plain'); {CHANGE} rig.run(1)"
    (request,) = play(list(map(routing, specs)), script, {"web": {"labels": {"team": "payroll", "a": "kept"}}})["out"][
        "requests"
    ]
    assert ("payroll" in request["body"], "kept" in request["body"]) == (False, True)


@pytest.mark.parametrize(
    ("later", "sent"),
    [
        ({"filters": [drop(".message", "other")]}, ["plain"]),
        ({"filters": [drop(".kubernetes.namespace_name", "shop")]}, []),
        (
            {"inputs": [{"name": "some", "type": "application", "application": {"excludes": [{"namespace": "shop"}]}}]},
            [],
        ),
    ],
    ids=["judged without it", "a drop needs it", "an input needs it"],
)
def test_a_backlog_whose_namespace_was_pruned_is_sent_only_if_that_does_not_matter(later, sent):
    routings = [with_filters(prune(".kubernetes")), routing(spec_with(**later))]
    result = play(routings, f"rig.write('web', 'plain'); {CHANGE} rig.run(1)")["out"]
    assert (messages(result), result["node"]["stranded_bytes"] > 0) == (sent, not sent)


def test_two_pipelines_to_one_output_do_not_multiply_its_backlog():
    def twice(*filters):
        spec = spec_with(filters=filters)
        return routing({**spec, "pipelines": [*spec["pipelines"], {**spec["pipelines"][0], "name": "again"}]})

    result = play([twice(), twice(drop(".message", "other"))], f"rig.write('web', 'a'); {CHANGE} rig.run(1)")["out"]
    assert messages(result) == ["a", "a"]


def test_a_removed_outputs_backlog_is_not_doubled_while_one_pod_waits_for_its_labels():
    script = f"""
        rig.pods['new'] = 'unknown'
        rig.write('web', *Array.new(600) {{ "line-#{{_1}}" }}) && rig.write('new', 'late')
        first, *others = rig.chunks.sort_by {{ -File.size(_1) }} # release 0.2.0 has all pods in one chunk
        others.each {{ File.binwrite(first, File.binread(_1), mode: 'ab') && File.delete(_1) }}
        {CHANGE}
        rig.write('web', 'proof')
        rig.run(25)
        [rig.status('next')[:delivered], HEALTH[:leftover_bytes].positive?].tap {{ rig.pods.clear; rig.run(6) }}"""
    result = play([with_filters(), with_filters(drop(".kubernetes.labels.a", "b"), name="next")], script)["next"]
    assert result["value"] == [601, True]
    assert sorted(messages(result)) == sorted(["proof", "late", *(f"line-{number}" for number in range(600))])


def test_an_earlier_releases_chunk_needs_no_meta_file():
    script = """
        rig.write('web', 'plain')
        File.rename(rig.chunks.first, path = File.dirname(rig.chunks.first) + '/buffer.b66415e2bacd658e99cd56135.log')
        File.write(path + '.meta', '')
        rig.start
        rig.run(1)
        Dir.children(File.dirname(path)).grep(/buffer/)"""
    result = play(with_filters(), script)["out"]
    assert (messages(result), result["value"]) == (["plain"], [])


def test_resending_passes_the_filters_in_force_and_keeps_what_cannot_be_sent():
    script = f"""
        rig.store = ->(request) {{ [400, 'no'] if request[:body].include?('poison') }}
        rig.write('web', 'poison one', 'poison secret', 'plain')
        rig.run(1)
        File.write(rig.folder + '/rejected.jsonl', 'damaged', mode: 'a')
        {CHANGE} {RESEND}
        rig.run(2)
        File.read(rig.folder + '/rejected.jsonl').tap {{ File.delete(rig.folder + '/rejected.jsonl') }}"""
    result = play([with_filters(), with_filters(drop(".message", "secret"))], script)["out"]
    assert (messages(result), result["dropped"], result["value"]) == (["plain", "poison one"], 1, "damaged\n")
    assert result["node"]["resend"] == {"id": "run-1", "sent": 1, "dropped": 1, "kept": 1, "done": True}


def test_a_record_that_has_arrived_after_all_no_longer_counts_as_set_aside():
    script = f"""
        rig.store = ->(request) {{ [400, 'no'] if request[:body].include?('poison') }}
        rig.write('web', 'poison', 'plain')
        rig.run(1)
        rig.store = nil
        {RESEND} rig.run(2)"""
    result = play(with_filters(), script)["out"]
    assert [result[name] for name in ("received", "delivered", "rejected", "resent")] == [2, 2, 0, 1]


def test_a_record_whose_labels_are_still_unknown_is_not_resent():
    script = f"rig.write('gone', 'plain'); {RESEND} rig.run(2)"
    result = play(with_filters(drop(".kubernetes.labels.a", "b")), script, {"gone": "gone"})["out"]
    assert (result["requests"], [json.loads(entry["record"])["message"] for entry in result["aside"]]) == (
        [],
        ["plain"],
    )
    assert (result["received"], result["rejected"]) == (1, 1)
