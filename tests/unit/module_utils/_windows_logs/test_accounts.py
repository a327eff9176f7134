import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import jobs
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.feature import CURRENT
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.nodes import Node
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import accounts, delivery, node_token
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging
from support.memory_cluster import context
from support.planning import plan, recorded

SHARED = manifest("v1", "Secret", "windows-logging-token", "openshift-windows-logging")
OLD_ENTRY = {"ip": "192.0.2.20", "has_node": True, "given": {}, "secrets": [], "version": "6.0.4"}


def node(name):
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "uid": f"uid-{name}"}}


def installed(name="n", **node_fields):
    return recorded(
        Logging, plan(Logging, name=name, node=Node(name, "192.0.2.19", **node_fields), es_host="store"), live=()
    )


def service_accounts(state, *live):
    made = Logging().objects(context(*live, recorded=state), state)
    return {
        one["metadata"]["name"]: one["metadata"].get("ownerReferences")
        for one in made
        if one["kind"] == "ServiceAccount"
    }


@given(st.text(min_size=1, max_size=260), st.text(min_size=1, max_size=260))
def test_any_hosts_name_gives_valid_names_of_its_own(one, other):
    name = accounts.short_name(one)
    assert len(name) <= 63 and re.fullmatch(r"[a-z0-9]([-.a-z0-9]*[a-z0-9])?", name)
    assert (name == accounts.short_name(other)) == (one == other)


def test_the_node_owns_its_accounts_and_none_are_made_once_it_has_gone():
    owner = {"apiVersion": "v1", "kind": "Node", "name": "n", "uid": "uid-n"}
    assert service_accounts(installed(), node("n")) == {"reader-n": [owner]}
    assert service_accounts(installed(), node("other")) == {}


def test_the_shared_account_stays_until_the_last_node_has_moved_and_is_never_revived():
    mixed = {"nodes": {**installed()["nodes"], "old": OLD_ENTRY}}
    assert service_accounts(mixed, node("n"), node("old"), SHARED).keys() == {"reader-n", "windows-logging"}
    assert service_accounts(mixed, node("n"), node("old")).keys() == {"reader-n"}
    assert service_accounts(installed(), node("n"), SHARED).keys() == {"reader-n"}


def reconciled(state, *forgotten):
    now = context(node("other"), recorded=state)
    return Logging(stage=CURRENT).decide(replace(now, run=Run("reconcile", "1.0.0", forget_nodes=forgotten)))


def test_what_a_node_took_with_it_is_named_until_it_is_removed_or_forgotten():
    state = installed()
    state["nodes"]["n"]["credentials"] = ["the token for splunk"]
    after = reconciled(state).state
    (warning,) = reconciled(after).warnings
    assert re.search("^n left the cluster with fluentd 6.0.4.*the token for splunk.*_state=absent.*--limit n ", warning)
    assert plan(Logging, "uninstall", after, node=None).action == jobs.REMOVE
    assert reconciled(after, "n").warnings == reconciled(reconciled(after, "n").state).warnings == []
    assert reconciled(installed(has_machine=True)).warnings == []


@pytest.mark.parametrize(
    ("token", "is_needed"),
    [
        ({"state": "ok", "accounts": {"reader-n": "1", "writer-n": "2"}}, False),
        ({"state": "ok", "accounts": {"reader-n": "1", "writer-n": "deleted"}}, True),
        ({"state": "failing", "accounts": {"reader-n": "1"}, "expires": 20 * 86400}, False),
        ({"state": "failing", "accounts": {"reader-n": "1"}, "expires": 86400}, True),
        ({"state": "expired", "accounts": {"reader-n": "1"}}, True),
        (None, True),
    ],
)
def test_a_node_gets_a_token_only_when_it_needs_one(token, is_needed):
    assert node_token.is_needed({"token": token}, {"reader-n": "1", "writer-n": "2"}, 0) == is_needed


@pytest.mark.parametrize(("code", "advice"), [(401, "token"), (None, "api_url")])
def test_a_401_gets_advice_about_the_token(code, advice):
    (hop,) = delivery.warnings({"metadata": "failing", "metadata_error": "x", "metadata_code": code}, "state")
    assert [word for word in ("token", "api_url") if word in hop.fix] == [advice]
