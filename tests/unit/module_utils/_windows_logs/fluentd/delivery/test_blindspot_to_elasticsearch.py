import json

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import Store
from support.forwarding import node_line, output, pod_line, routing, send, spec_with
from support.ruby import ruby

STORED = (200, {"errors": False})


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
    assert (result["delivered"], result["rejected"], result["left"], result["failing"]) == (2, 1, 3, True)


@pytest.mark.parametrize("answer", [(200, {"items": None}), (400, "no client certificate")])
def test_a_senseless_answer_loses_nothing(answer):
    result = deliver(2, answer)
    assert (result["left"], result["failing"]) == (2, True)


def test_a_request_that_is_too_large_is_halved():
    result = deliver(4, (413, ""), (413, ""), STORED, (413, ""), (413, ""), (503, ""))
    assert (result["delivered"], result["rejected"], result["left"]) == (1, 1, 2)


def test_a_busy_store_gets_smaller_requests_and_no_record_is_set_aside():
    assert deliver(8, (429, ""), (429, ""))["delivered"] == 8
    result = deliver(8, *[(429, "")] * 4)
    assert [request["body"].count("\n") // 2 for request in result["requests"]] == [8, 4, 2, 1]
    assert (result["rejected"], result["left"], result["failing"]) == (0, 8, True)


def test_a_torn_line_is_set_aside_in_a_bounded_file(tmp_path):
    (tmp_path / "rejected").write_bytes(bytes(10 * 2**20))
    code = """
        line = %({"create":{"_index":"i","_id":"a"}}\\t{"a":1}\\n)
        ToElasticsearch.new({}, nil, Rejected.new(given, 'out')).deliver([line[0..-5] + line])"""
    ruby(code, str(tmp_path / "rejected"))
    assert json.loads((tmp_path / "rejected").read_text())["reason"] == "damaged in the buffer"
    assert (tmp_path / "rejected.1").exists()
