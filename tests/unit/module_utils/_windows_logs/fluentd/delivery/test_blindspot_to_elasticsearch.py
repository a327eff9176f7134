import json

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import Store
from support.forwarding import node_line, output, play, pod_line, routing, send, spec_with


def deliver(count, *answers, product="opensearch"):
    entries = [node_line(id=f"id{number}") for number in range(count)]
    return send(Store("store", product=product).routing, entries, answers=answers)["elasticsearch"]


def items(*results):
    answers = [{"create": {"status": status, "error": {"type": kind}}} for status, kind in results]
    return 200, {"errors": True, "items": answers}


def action(result):
    return json.loads(result["requests"][-1]["body"].splitlines()[0])["create"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ((200, {"version": {"number": "5.6.16"}}), "com.redhat.viaq.common"),
        ((200, {"version": {"number": "6.8.1"}}), "_doc"),
        ((200, {"version": {"number": "7.17.0"}}), None),
        ((200, {"version": {"number": "5.0.0", "distribution": "opensearch"}}), None),
        ((403, {}), None),
    ],
)
def test_the_type_follows_the_store(answer, expected):
    found = action(deliver(1, answer, product="auto"))
    assert (found.get("_type"), found["_id"]) == (expected, "id0")


def test_a_forwarders_index_is_a_template():
    index = 'logs-{.kubernetes.labels."a/b"||.log_type||"none"}-{@timestamp|date}'
    own = routing(spec_with(output("elasticsearch", index=index, version=6)))
    found = action(send(own, [pod_line(time=0)], {"web": {"labels": {"a/b": "team"}}})["out"])
    assert (found["_index"], found["_type"]) == ("logs-team-1970-01-01", "_doc")
    assert action(send(own, [node_line(time=0)])["out"])["_index"] == "logs-infrastructure-1970-01-01"


def test_only_a_record_at_fault_is_rejected():
    results = (201, ""), (409, ""), (400, "mapper_parsing"), (429, "busy"), (400, "index_closed_exception"), (404, "")
    result = deliver(6, items(*results))
    assert (result["delivered"], result["rejected"], result["waiting"]) == (2, 1, 3)


@pytest.mark.parametrize("answer", [(200, {"items": None}), (400, "no client certificate")])
def test_a_senseless_answer_loses_nothing(answer):
    result = deliver(2, *[answer] * 3)
    assert (result["waiting"], result["failing"]) == (2, True)


def test_a_request_that_is_too_large_is_halved_and_a_huge_record_is_set_aside():
    script = """
        rig.store = ->(request) { [413, ''] if request[:body].size > 50_000 }
        rig.write('web', 'x' * 60_000, *['x' * 20_000] * 6)
        rig.run(1)"""
    result = play(Store("store", product="opensearch").routing, script)["elasticsearch"]
    assert (result["delivered"], result["rejected"]) == (6, 1)


# Gives each item of the index the status.
ITEMS = """
    rig.store = lambda do |request|
      indices = request[:body].scan(/"_index":"([^"]+)/).flatten
      items = indices.map { { create: { status: _1.match?(given['index']) ? given['status'] : 201, error: 'no' } } }
      [200, JSON.generate(errors: true, items: items)]
    end
    rig.run(20) { rig.write('web', 'a', 'b', 'c', 'd') && rig.write('dns', 'a', namespace: 'openshift-dns') }
    rig.run(2)"""


@pytest.mark.parametrize(
    ("index", "status", "expected"),
    [("write", 400, (0, 400, True)), ("app", 400, (80, 320, False)), ("app", 403, (80, 320, False))],
    ids=["every item is refused", "every item of one index", "one index is blocked"],
)
def test_an_index_that_takes_nothing_keeps_its_records_waiting_and_holds_up_no_other(index, status, expected):
    result = play(Store("store", product="opensearch").routing, ITEMS, index=index, status=status)["elasticsearch"]
    assert (result["delivered"], result["waiting"], result["failing"]) == expected
    assert result["refused_streams"]


def test_a_store_that_is_mended_between_two_requests_gets_no_item_blamed():
    own = routing(spec_with(output("elasticsearch", index="logs", version=8, tuning={"maxWrite": "20Ki"})))
    script = "rig.write('web', *['x' * 15_000] * 2); rig.run(1)"
    result = play(own, script, answers=[items((400, "illegal_argument_exception"))])["out"]
    assert (result["delivered"], result["rejected"]) == (2, 0)
