import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import CONFIG_MAP
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import client
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.answers import Answer

ITEM = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c", "namespace": "n"}}
DISCOVERY = {
    "/apis": {"groups": []},
    "/api/v1": {"resources": [{"name": "configmaps", "kind": "ConfigMap", "namespaced": True, "verbs": []}]},
}


class Script:
    server = "https://api.example.test"

    def __init__(self, *answers):
        self.answers, self.queries = list(answers), []

    def send(self, method, path, query, body, headers):
        if path in DISCOVERY:
            return Answer(200, DISCOVERY[path])
        self.queries.append(query)
        return self.answers.pop(0)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(client.time, "sleep", pauses.append)
    return pauses


def test_passing_failures_are_retried_and_retry_after_is_honoured(pauses):
    script = Script(Answer(409, {}), Answer(429, {}, 7), Answer(503, {}), Answer(0, {}), Answer(200, ITEM))
    assert client.Cluster(script).apply(ITEM) == ITEM
    assert 7 <= pauses[1] < 10
    assert pauses[0] < pauses[2] < pauses[3]


def test_retries_end_with_the_object_and_the_cause():
    with pytest.raises(client.ApiError, match="Cannot apply ConfigMap n/c: webhook down"):
        client.Cluster(Script(*[Answer(500, {"message": "webhook down"})] * 9)).apply(ITEM)


@pytest.mark.parametrize("status", [400, 403, 409, 422])
def test_a_refusal_is_not_repeated(status, pauses):
    with pytest.raises(client.ApiError):
        client.Cluster(Script(Answer(status, {}))).apply(
            {**ITEM, "metadata": {**ITEM["metadata"], "resourceVersion": "1"}}
        )
    assert pauses == []


def test_lists_are_paged_and_start_again_when_the_pages_expire():
    def page(name, token=None):
        return Answer(200, {"items": [{"metadata": {"name": name}}], "metadata": {"continue": token}})

    script = Script(page("stale", "t1"), Answer(410, {}), page("a", "t2"), page("b"))
    assert [item["metadata"]["name"] for item in client.Cluster(script).items(CONFIG_MAP)] == ["a", "b"]
    assert [(query["limit"], query.get("continue")) for query in script.queries] == [
        (500, None),
        (500, "t1"),
        (500, None),
        (500, "t2"),
    ]


def test_only_the_first_page_names_the_cache_because_the_server_refuses_both_at_once():
    script = Script(*(Answer(200, {"items": [], "metadata": {"continue": token}}) for token in ("t1", None)))
    client.Cluster(script).items(CONFIG_MAP, from_cache=True)
    assert [(query.get("resourceVersion"), query.get("continue")) for query in script.queries] == [
        ("0", None),
        (None, "t1"),
    ]
