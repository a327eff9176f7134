import json

from support.forwarding import HOOK, bodies, output, play, pod_line, records, routing, send, spec_with

SECOND = 10**9
LIMITED = {
    "name": "few",
    "type": "application",
    "application": {"tuning": {"rateLimitPerContainer": {"maxRecordsPerSecond": 2}}},
}


def lines(name, second, count):
    return [pod_line(f"{name} {second}", name=name, time=second * SECOND + number) for number in range(count)]


def messages(result):
    return sorted(record["message"] for body in bodies(result) for record in body)


def test_each_container_gets_its_limit_for_each_of_its_own_seconds():
    entries = [*lines("a", 1, 5), *lines("a", 2, 3), *lines("b", 1, 1)]
    result = send(routing(spec_with(inputs=[LIMITED])), entries)["out"]
    assert (messages(result), result["dropped"]) == (["a 1", "a 1", "a 2", "a 2", "b 1"], 4)


def test_an_outputs_limit_counts_all_pods_but_not_what_a_filter_has_dropped():
    drop = {"type": "drop", "drop": [{"test": [{"field": ".message", "matches": "^a"}]}]}
    spec = spec_with({**HOOK, "rateLimit": {"maxRecordsPerSecond": 3}}, filters=[drop])
    result = send(routing(spec), [*lines("a", 1, 5), *lines("b", 1, 2), *lines("c", 1, 2)])["out"]
    assert (messages(result), result["dropped"]) == (["b 1", "b 1", "c 1"], 6)


def test_a_batch_that_has_to_wait_uses_up_nothing():
    script = """
        outlet, tries = rig.router.outlets.first, 0
        outlet.define_singleton_method(:store) { |batch| (tries += 1) == 1 ? raise(Errno::ENOSPC) : super(batch) }
        2.times { rig.offer(*given['entries']) }; rig.run(2)"""
    result = play(routing(spec_with(inputs=[LIMITED])), script, entries=lines("a", 1, 2))["out"]
    assert (messages(result), result["dropped"]) == (["a 1", "a 1"], 0)


def test_the_keys_of_openshift_labels_lose_their_dots():
    (record,) = records(
        spec_with(filters=[{"type": "openshiftLabels", "openshiftLabels": {"a.b/c": "d"}}]), [pod_line()]
    )
    assert record["openshift"]["labels"] == {"a_b_c": "d"}


def test_otlp_has_the_traces_ids_and_a_records_own_fields():
    trace, span = "4BF92F3577B34DA6A3CE929D0E0E4736", "00f067aa0ba902b7"
    texts = (f"traceId={trace} span_id: '{span}' flags=01", json.dumps({"trace_id": trace}), f"trace_id={trace}0")
    entries = [*map(pod_line, texts), pod_line(fields={"site": "east", "w3c": {"sc_status": "200"}})]
    found = [
        record
        for body in bodies(send(routing(spec_with(output("otlp"))), entries)["out"])
        for record in body["resourceLogs"][0]["scopeLogs"][0]["logRecords"]
    ]
    ids = [tuple(map(record.get, ("traceId", "spanId", "flags"))) for record in found[:3]]
    assert ids == [(trace.lower(), span, 1), (trace.lower(), None, None), (None, None, None)]
    assert {"site", "w3c.sc_status"} <= {one["key"] for one in found[3]["attributes"]}
