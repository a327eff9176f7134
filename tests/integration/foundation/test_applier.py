"""The applier against the real API server."""

import base64
import itertools
import json
import random
import time
import uuid

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import BlindspotError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import CONFIG_MAP, Ref
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import record, shared
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.applier import Applier
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import Cluster, concurrently
from lab.api import manifest
from lab.world import wait_for
from support.playbooks import api_requests, api_writes

pytestmark = pytest.mark.lab("cluster")


@pytest.fixture
def name():
    """Of a role, and of its namespace."""
    name = f"t{uuid.uuid4().hex[:8]}"
    yield name
    Cluster.connect({}).delete(record.reference(name))


def applier(name, release="1.0.0", operation="install", options=None, **flags):
    return Applier(Cluster.connect(options or {}), name, Run(operation, release, wait=False), **flags)


def converge(name, objects, **options):
    state = None if objects is None else {"count": len(objects)}
    return applier(name, **options).converge(lambda old: state, lambda new: objects)


def settings(name, **data):
    return [manifest("Namespace", name), manifest("ConfigMap", "settings", name, data=data)]


def deployment(name):
    container = {
        "name": "main",
        "image": "x",
        "args": ["a"],
        "ports": [{"containerPort": 80}],
        "resources": {"requests": {"cpu": "0.5", "memory": "1024Mi"}},
        "env": [{"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}],
    }
    template = {
        "metadata": {"labels": {"a": "b"}},
        "spec": {"containers": [container], "volumes": [{"name": "v", "emptyDir": {}}]},
    }
    spec = {"replicas": 0, "selector": {"matchLabels": {"a": "b"}}, "template": template}
    return [manifest("Namespace", name), manifest("Deployment", "app", name, spec=spec)]


def test_defaults_normalised_values_and_others_additions_are_no_change(name, api):
    converge(name, deployment(name))
    sidecar = {"template": {"spec": {"containers": [{"name": "injected", "image": "y"}]}}}
    api.apply(manifest("Deployment", "app", name, labels={"team": "x"}, spec=sidecar))
    with api_writes() as writes:
        assert converge(name, deployment(name)).changes == []
    assert writes == []


@pytest.mark.parametrize(
    "edit",
    [
        {"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "other"},
        {"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "b"},
        {"op": "remove", "path": "/spec/template/spec/containers/0/ports"},
        {"op": "remove", "path": "/spec/template/spec/containers/0/resources/requests/cpu"},
        {"op": "remove", "path": "/metadata/labels/applyset.kubernetes.io~1part-of"},
    ],
    ids=lambda edit: edit["path"].rpartition("/")[2],
)
def test_an_edit_by_hand_is_put_right(name, api, edit):
    converge(name, deployment(name))
    before = api.get("Deployment", "app", name)["spec"]
    api.call(
        "PATCH",
        api.url("Deployment", "app", name),
        json=[edit],
        headers={"Content-Type": "application/json-patch+json"},
    )
    assert converge(name, deployment(name)).changes == [f"update Deployment {name}/app"]
    assert api.get("Deployment", "app", name)["spec"] == before


def test_an_older_release_prunes_fields_and_kinds_that_it_never_had(name, api):
    converge(name, [*settings(name, a="1", b="2"), manifest("ServiceAccount", "new", name)], release="2.0.0")
    with pytest.raises(BlindspotError, match=r"blindspot\.openshift\.downgrade"):
        converge(name, settings(name, a="1"))
    converge(name, settings(name, a="1"), operation="downgrade")
    assert api.get("ConfigMap", "settings", name)["data"] == {"a": "1"}
    assert api.get("ServiceAccount", "new", name) is None
    with pytest.raises(BlindspotError, match=r"blindspot\.openshift\.upgrade"):
        converge(name, settings(name), operation="downgrade", release="2.0.0")


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"format": 3, "release": "9.0.0"}', "has format 3"), ('{"format": 2}', "is damaged"), ("{", "is damaged")],
)
def test_a_record_that_cannot_be_read_is_refused_untouched(name, api, text, message):
    api.apply(manifest("ConfigMap", f"blindspot-{name}", "openshift-config", data={"record.json": text}))
    with api_writes() as writes, pytest.raises(BlindspotError, match=message):
        converge(name, None, operation="uninstall")
    assert writes == []


def test_a_record_of_format_1_opens(name, api):
    annotations = {"applyset.kubernetes.io/contains-group-kinds": "Deployment.apps,Namespace"}
    data = {"record.json": '{"format": 1, "release": "0.1.0", "state": {"given": {"a": 1}}}'}
    api.apply(manifest("ConfigMap", f"blindspot-{name}", "openshift-config", annotations=annotations, data=data))
    stored = applier(name).record()
    assert (stored.release, stored.state, stored.kinds) == (
        "0.1.0",
        {"given": {"a": 1}},
        {("apps", "Deployment"), ("", "Namespace")},
    )


def test_a_record_has_format_2_only_while_format_1_cannot_hold_it(name, api):
    for count, stored_format in ((10, 1), (70_000, 1), (200_000, 2), (10, 1)):
        state = {"planes": [[f"p{number}"] for number in range(count)]}
        assert applier(name).converge(lambda old, state=state: state, lambda new: []).changes
        item = api.get("ConfigMap", f"blindspot-{name}", "openshift-config")
        assert (json.loads(item["data"]["record.json"])["format"], "binaryData" in item) == (
            stored_format,
            stored_format == 2,
        )
        assert applier(name).record().state == state


@pytest.mark.parametrize("check_mode", [False, True])
def test_what_kubernetes_cannot_hold_is_refused_before_the_first_write(name, check_mode):
    noise = random.Random(0).randbytes(1_100_000).hex()
    for state, objects, what in (({"a": noise}, [], f"blindspot-{name}"), ({}, settings(name, a=noise), "settings")):
        with api_writes() as writes, pytest.raises(BlindspotError, match=rf"{what} would need .* at most 1,048,576"):
            applier(name, check_mode=check_mode).converge(
                lambda old, state=state: state, lambda new, objects=objects: objects
            )
        assert writes == []


def test_an_object_of_someone_else_is_never_taken(name, api):
    api.apply(*settings(name, theirs="1"))
    with (
        api_writes() as writes,
        pytest.raises(BlindspotError, match=f"ConfigMap {name}/settings exists and is not ours"),
    ):
        converge(name, settings(name, a="1"))
    assert writes == []


def test_a_namespace_that_was_there_gets_back_its_own_labels(name, api):
    before = api.apply(manifest("Namespace", name, labels={"theirs": "1", "both": "1"}))["metadata"]
    converge(name, [manifest("Namespace", name, labels={"ours": "1", "both": "1"})])
    assert api.get("Namespace", name)["metadata"]["labels"]["ours"] == "1"
    converge(name, None)
    after = api.get("Namespace", name)["metadata"]
    assert (after["labels"], after.get("annotations"), after.get("deletionTimestamp")) == (before["labels"], None, None)


def test_our_namespace_stays_if_others_have_moved_in(name, api):
    converge(name, settings(name, a="1"))
    api.apply(manifest("Secret", "precious", name))
    (warning,) = converge(name, None).warnings
    assert "Secret precious" in warning
    assert api.get("Secret", "precious", name)
    assert api.get("ConfigMap", "settings", name) is None


def test_check_mode_shows_the_difference_but_no_secret(name):
    def wanted(value):
        return [
            *settings(name, a=value),
            manifest("Secret", "s", name, data={"k": base64.b64encode(value.encode()).decode()}),
        ]

    converge(name, wanted("old-value"))
    with api_requests(verbs=("update", "patch", "delete")) as writes:
        config_map, secret = converge(name, wanted("new-value"), check_mode=True, show_diff=True).diff
    assert writes == []
    assert config_map["before"].replace("old-value", "new-value") == config_map["after"] != config_map["before"]
    assert secret["before"] != secret["after"]
    assert "dmFsdWU" not in json.dumps(secret) and "LXZhbHVl" not in json.dumps(secret)


def test_a_rerun_converges_after_an_interruption_at_any_write(name, api):
    class KilledError(Exception):
        pass

    for survivors in itertools.count():
        converge(name, [*settings(name, a="1"), manifest("ServiceAccount", "old", name)])
        doomed, budget = applier(name), itertools.count()
        send = doomed.cluster.transport.send

        def dying(method, path, *rest, send=send, budget=budget, survivors=survivors):
            if method != "GET" and "accessreviews" not in path and next(budget) >= survivors:
                raise KilledError
            return send(method, path, *rest)

        doomed.cluster.transport.send = dying
        try:
            doomed.converge(lambda old: {}, lambda new: [*settings(name, a="2"), manifest("Secret", "new", name)])
            break
        except KilledError:
            converge(name, settings(name, a="3"))
            assert (api.get("Secret", "new", name), api.get("ServiceAccount", "old", name)) == (None, None)
    assert survivors >= 5


def test_a_token_survives_an_account_that_is_slow_to_be_written(name, api):
    slow = applier(name)
    send = slow.cluster.transport.send

    def delayed(method, path, *rest):
        time.sleep(2 if method == "PATCH" and "/serviceaccounts/" in path else 0)
        return send(method, path, *rest)

    slow.cluster.transport.send = delayed
    owner = {"kubernetes.io/service-account.name": "a"}
    token = manifest("Secret", "a", name, annotations=owner, type="kubernetes.io/service-account-token")
    slow.converge(
        lambda old: {}, lambda new: [manifest("Namespace", name), token, manifest("ServiceAccount", "a", name)]
    )
    assert api.get("Secret", "a", name), "the token controller has deleted it"
    wait_for(lambda: "token" in api.get("Secret", "a", name).get("data", {}), "the token")


def test_simultaneous_admins_lose_nothing(name, api):
    def add(key):
        applier(name).converge(lambda old: {**old, key: "1"}, lambda state: settings(name, **state))

    concurrently(add, "abcde")
    assert sorted(api.get("ConfigMap", "settings", name)["data"]) == list("abcde")


def test_a_shared_object_keeps_a_write_made_between_our_read_and_ours(name, api):
    api.apply(
        manifest("Namespace", name),
        manifest("ConfigMap", "c", name, labels={"argocd.argoproj.io/instance": "x"}, data={"text": "a"}),
    )
    interruptions = ["a b"]

    def append(item):
        if interruptions:
            api.patch("ConfigMap", "c", name, {"data": {"text": interruptions.pop()}})
        item["data"]["text"] += " ours"
        return item

    outcome = shared.edit(applier(name), Ref(CONFIG_MAP, name, "c"), append, str)
    assert api.get("ConfigMap", "c", name)["data"] == {"text": "a b ours"}
    assert "Argo CD manages" in outcome.warnings[0]


def test_tokens_and_impersonation_follow_the_options(name, api):
    api.apply(manifest("ServiceAccount", name, "default"))
    login = {"host": api.server, "ca_cert": api.http.verify}
    with pytest.raises(BlindspotError, match="rejects the credentials"):
        converge(name, settings(name), options={**login, "api_key": "expired"})
    with pytest.raises(
        BlindspotError, match=r"lacks permissions.*create configmaps.*get configmaps.*create namespaces"
    ):
        converge(name, settings(name), options={**login, "api_key": api.token(name, "default")})
    with pytest.raises(BlindspotError, match="lacks permissions"):
        converge(name, settings(name), options={"impersonate_user": "x", "impersonate_groups": ["a"]})
    assert converge(
        name, settings(name), options={"impersonate_user": "x", "impersonate_groups": ["a", "system:masters", "b"]}
    ).changes
