import json

import pytest

from support.ruby import ruby

CODE = """
    server = Struct.new(:answers, :bodies) do
      def get(_path) = Struct.new(:code, :body).new(*answers.shift)
      def post(path, body, _type) = bodies.push(body) && get(path)
    end.new(given['answers'], [])
    lines = given['ids'].map { Bulk.line('index' => 'app-write', 'id' => _1, 'json' => '{"a":1}') }
    lines.unshift(lines[0][0..-5] + lines[0]) if given['torn']
    log = Class.new { def warn(_text) = nil }.new
    error = (Bulk.new(server, given['product'], given['file'], log).deliver(lines) && nil rescue $!.class.name)
    HEALTH.to_h.merge(error: error, left: lines.map { _1[/"_id":"(.)/, 1] }.join, bodies: server.bodies)
"""
STORED = (200, {"errors": False})


@pytest.fixture
def deliver(tmp_path):
    def run(ids, *answers, product="opensearch", torn=False):
        answers = [(str(code), json.dumps(body)) for code, body in answers]
        file = str(tmp_path / "rejected")
        return ruby(CODE, {"ids": list(ids), "answers": answers, "product": product, "file": file, "torn": torn})

    return run


def items(*results):
    answers = [{"create": {"status": status, "error": {"type": kind}}} for status, kind in results]
    return 200, {"errors": True, "items": answers}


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
def test_the_type_follows_the_store(deliver, answer, expected):
    action, record = map(json.loads, deliver("a", answer, STORED, product="auto")["bodies"][0].splitlines())
    assert (action["create"].get("_type"), action["create"]["_id"], record) == (expected, "a", {"a": 1})


def test_only_a_record_at_fault_is_rejected(deliver):
    results = (201, ""), (409, ""), (400, "mapper_parsing"), (429, "busy"), (400, "index_closed_exception"), (404, "")
    result = deliver("abcdef", items(*results))
    assert (result["delivered"], result["rejected"], result["left"], result["failing"]) == (2, 1, "def", True)


def test_a_senseless_answer_loses_nothing(deliver):
    result = deliver("ab", (200, {"items": None}))
    assert (result["left"], result["error"]) == ("ab", "Blindspot::Bulk::Failure")


def test_a_request_that_is_too_large_is_halved(deliver):
    result = deliver("abcd", (413, ""), (413, ""), STORED, (413, ""), (503, ""))
    assert (result["delivered"], result["rejected"], result["left"]) == (1, 1, "cd")


def test_a_torn_line_is_set_aside_in_a_bounded_file(deliver, tmp_path):
    (tmp_path / "rejected").write_bytes(bytes(10 * 2**20))
    result = deliver("a", STORED, torn=True)
    assert (result["delivered"], result["rejected"]) == (1, 1)
    assert json.loads((tmp_path / "rejected").read_text())["reason"] == "damaged in the buffer"
    assert (tmp_path / "rejected.1").exists()
