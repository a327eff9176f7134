import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab.loki import OUTPUT
from support.forwarding import NOW, bodies, node_line, output, pod_line, routing, send, spec_with
from support.ruby import ruby

MINUTE = 60 * 10**9
STACK = routing(spec_with({**OUTPUT, "name": "out"}))


def streams(result):
    assert all(len(body["streams"]) == 1 for body in bodies(result)), "a 204 would hide all but the last"
    return [body["streams"][0] for body in bodies(result)]


def messages(result):
    return [[json.loads(line)["message"] for _, line in stream["values"]] for stream in streams(result)]


def test_labels_and_tenants_are_those_of_a_linux_node():
    result = send(STACK, [pod_line(), node_line(), pod_line(namespace="openshift-dns"), pod_line(namespace="kubeflow")])
    tenants = [request["path"].split("/")[4] for request in result["out"]["requests"]]
    assert tenants == ["application", "infrastructure", "infrastructure", "application"]
    pod, node = (stream["stream"] for stream in streams(result["out"])[:2])
    host = {"kubernetes_host": "win-a", "k8s_node_name": "win-a"}
    names = {"namespace_name": "shop", "pod_name": "web", "container_name": "app"}
    twins = {f"{start}_{name}": value for start in ("kubernetes", "k8s") for name, value in names.items()}
    assert pod == {"log_type": "application", "openshift_log_type": "application", **twins, **host}
    assert node == {"log_type": "infrastructure", "openshift_log_type": "infrastructure", **host}


def test_lines_that_loki_would_put_into_different_streams_never_share_a_request():
    ages = {"now": 0, "recent": 30, "edge": 40, "old": 130, "older": 250}
    result = send(STACK, [pod_line(text, time=time.time_ns() - age * MINUTE) for text, age in ages.items()])["out"]
    assert messages(result) == [["now", "recent"], ["edge"], ["old"], ["older"]]


def test_what_is_too_old_is_set_aside_and_what_is_ahead_gets_the_present_time():
    entries = [pod_line("old", time=NOW - 169 * 60 * MINUTE), pod_line("ahead", time=NOW + 600 * MINUTE)]
    result = send(STACK, entries)["out"]
    assert (messages(result), result["rejected"], "168 hours" in result["last_rejection"]) == ([["ahead"]], 1, True)
    assert int(streams(result)[0]["values"][0][0]) < time.time_ns() + MINUTE


def test_equal_lines_of_one_moment_get_different_times():
    values = streams(send(STACK, [pod_line("x" * 300_000)] * 2 + [pod_line()] * 2)["out"])[0]["values"]
    times = [int(stamp) for stamp, _ in values]
    assert (len(times), times) == (6, sorted(set(times)))


def test_requests_are_small():
    result = send(STACK, [pod_line("x" * 200_000)] * 12)["out"]
    assert (result["delivered"], max(len(one["body"]) for one in result["requests"]) < 1.1 * 2**20) == (12, True)


@settings(max_examples=8)
@given(st.text('a"\\\x01é😀', min_size=1, max_size=8), st.integers(700, 900))
def test_a_long_message_is_split_into_whole_records(unit, limit):
    code = """
        line = "[]\\t1\\t#{JSON.generate(message: given[0], level: 'info')}\\n".b
        Splitting.split(line, given[1]).map { utf8(_1.chomp.split("\\t").last) }"""
    lines = ruby(code, [unit * 900, limit])
    assert max(len(line.encode()) for line in lines) <= limit
    assert "".join(json.loads(line)["message"] for line in lines) == unit * 900


@pytest.mark.parametrize("status", [302, 401, 403, 404, 429, 500, 502])
def test_records_are_kept(status):
    result = send(STACK, [pod_line()], answers=[(status, "")])["out"]
    assert (result["waiting"], result["rejected"], result["failing"]) == (1, 0, True)


def test_a_stream_without_room_does_not_keep_another_back():
    result = send(STACK, [pod_line(), node_line()], answers=[(429, "maximum active stream limit")])["out"]
    assert (result["waiting"], result["delivered"]) == (1, 1)


def test_limits_that_only_the_answer_tells_are_followed():
    own = routing(spec_with(output("loki", tenantKey='{.kubernetes.namespace_name||"nodes"}')))
    limit = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(NOW / 10**9 - 60))
    answer = f"timestamp too old, oldest acceptable timestamp is: {limit}; Max entry size '2000' bytes exceeded"
    entries = [pod_line("old", time=NOW - 2 * MINUTE), pod_line("x" * 2000)]
    result = send(own, entries, answers=[(400, answer)] * 2)["out"]
    assert (result["rejected"], result["delivered"], "".join(messages(result)[-1])) == (1, 2, "x" * 2000)
    assert (result["requests"][0]["path"], result["requests"][0]["headers"]["X-Scope-OrgID"]) == (
        "/loki/api/v1/push",
        "shop",
    )
