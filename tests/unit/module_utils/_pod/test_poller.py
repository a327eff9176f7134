from types import SimpleNamespace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._pod.kube import ApiError
from ansible_collections.blindspot.openshift.plugins.module_utils._pod.poller import Poller


@pytest.fixture
def server():
    def call(_method, path):
        state.requests.append(path)
        if state.status != 200:
            raise ApiError(state.status, "no")
        return {"metadata": {"resourceVersion": "1"}, "data": {"key": state.text}}

    def one_round(count=1):
        answers = [poller.secret(f"plane-{number}", "key") for number in range(count)]
        poller.end_round()
        return answers[0].item and answers[0].item["data"]["key"]

    state = SimpleNamespace(now=0, status=200, text="old", requests=[], call=call, round=one_round)
    poller = Poller(state, lambda: state.now)
    return state


def test_a_change_arrives_within_40_seconds(server):
    assert server.round() == "old"
    server.text, server.now = "new", 20
    assert (server.round(), len(server.requests)) == ("old", 1)
    server.now = 40
    assert server.round() == "new"


@pytest.mark.parametrize(("status", "kept"), [(0, "old"), (503, "old"), (403, None), (404, None)])
def test_only_the_servers_word_takes_a_copy_away(server, status, kept):
    server.round()
    server.status, server.now = status, 40
    assert server.round() == kept
    server.status, server.now = 200, 47
    assert server.round() == "old"


def test_a_silent_server_costs_one_time_out_in_a_round(server):
    server.status = 0
    server.round(100)
    assert len(server.requests) == 1


def test_the_rate_of_requests_does_not_grow_with_the_planes(server):
    server.round(1500)
    server.requests.clear()
    for server.now in range(5, 601, 5):
        server.round(1500)
    assert len(server.requests) / 600 < 11
