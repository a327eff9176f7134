import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import versions
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import roster
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.nodes import Node
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.feature import Monitoring
from support.memory_cluster import context
from support.planning import plan, recorded


def installed(feature=Monitoring, **by_node):
    jobs = [plan(feature, name=name, node=Node(name, f"192.0.2.{ord(name)}"), **own) for name, own in by_node.items()]
    return recorded(feature, *jobs, live=by_node)


def test_a_node_keeps_its_settings_and_an_earlier_releases_version():
    state = installed(n={"port": 9300})
    assert plan(Monitoring, "reconcile", state, port=9400, version="0.30.9").given == {"port": 9300}
    state["nodes"]["n"]["version"] = "0.30.9"
    assert plan(Monitoring, "reconcile", state).given == {"port": 9300, "version": "0.30.9"}


def test_a_new_node_gets_what_most_of_its_peers_have_but_not_their_address():
    state = installed(a={"port": 1}, b={"port": 2, "node_ip": "192.0.2.7"}, c={"port": 2})
    job = plan(Monitoring, "reconcile", state, name="new")
    assert (job.action, job.given, job.ip) == ("install", {"port": 2}, "192.0.2.19")


@pytest.mark.parametrize(
    ("state", "host"),
    [
        ({}, {}),
        (installed(a={}), {"node": Node("n", "192.0.2.19", wmco=True)}),
        (installed(a={}), {"node": None}),
        (installed(n={}), {"node": None}),
    ],
)
def test_no_role_is_installed_and_no_stranger_or_gone_node_is_contacted(state, host):
    assert plan(Monitoring, "reconcile", state, **host).action == "skip"


def test_a_new_node_must_be_given_its_peers_secrets():
    state = installed(Logging, a={"es_host": "a", "es_username": "u", "secrets": ["es_password"]})
    with pytest.raises(InputError, match="Set windows_logging_es_password"):
        plan(Logging, "reconcile", state)
    assert plan(Logging, "reconcile", state, secrets=["es_password"]).action == "install"
    assert plan(Logging, "reconcile", state, name="a").secrets == ["es_password"]


def test_addresses_are_followed_unless_they_were_given():
    state = installed(a={}, b={"node_ip": "192.0.2.7"}, c={})
    nodes = roster.following(state, {"a": "192.0.2.50", "b": "192.0.2.51"})["nodes"]
    assert {name: entry["ip"] for name, entry in nodes.items()} == {"a": "192.0.2.50", "b": "192.0.2.7"}


def test_the_successor_of_the_last_node_still_gets_its_settings():
    state = roster.following(installed(a={"port": 9300}), {"master": "192.0.2.1"})
    assert (state["nodes"], roster.following(state, {"master": "192.0.2.1"})) == ({}, state)
    job = plan(Monitoring, "reconcile", state)
    assert (job.given, list(recorded(Monitoring, job, state=state))) == ({"port": 9300}, ["nodes", "departed"])
    assert recorded(Monitoring, plan(Monitoring, "uninstall", state), state=state) is None


@pytest.mark.parametrize(("release", "playbook"), [("0.1.0", "upgrade"), ("9.0.0", "downgrade")])
def test_another_releases_installation_is_refused(release, playbook):
    with pytest.raises(InputError, match=f"blindspot.openshift.{playbook}"):
        versions.check_direction("reconcile", "it", release, "1.0.0")


def test_a_node_that_comes_back_gets_its_own_settings():
    away = roster.following(installed(a={"port": 1}, b={"port": 1}, n={"port": 2}), {"a": "", "b": ""})
    job = plan(Monitoring, "reconcile", away)
    assert (list(away["nodes"]), job.action, job.given, job.is_new) == (["a", "b"], "install", {"port": 2}, True)
    assert list(recorded(Monitoring, job, state=away, limited=True)) == ["nodes"]


def test_only_the_latest_nodes_that_left_are_remembered():
    state = installed(a={})
    for number in range(300):
        job = plan(Monitoring, name=f"scaled-{number}")
        state = roster.following(recorded(Monitoring, job, state=state, limited=True), {"a": ""})
    assert list(roster.departed(state)) == [f"scaled-{number}" for number in range(100, 300)]


@pytest.mark.parametrize("removal", [{"operation": "uninstall"}, {"absent": True}])
def test_a_node_that_was_removed_stays_out_until_it_is_installed(removal):
    state = installed(a={}, n={})
    state = recorded(Monitoring, plan(Monitoring, state=state, **removal), state=state, limited=True)
    state = roster.following(roster.following(state, {"a": ""}), {"a": "", "n": ""})
    assert (plan(Monitoring, "reconcile", state).reason, plan(Monitoring, "verify", state).hops) == ("left out", [])
    assert roster.left_out(recorded(Monitoring, plan(Monitoring, state=state), state=state, limited=True)) == {}


def test_the_inventory_keeps_a_new_node_out_only_while_it_says_so():
    state = installed(a={})
    state = recorded(Monitoring, plan(Monitoring, "reconcile", state, absent=True), state=state, limited=True)
    assert (list(roster.left_out(state)), plan(Monitoring, "reconcile", state).action) == (["n"], "install")


def missing_nodes(state):
    """The expression of the alert for a node without a collector."""
    rules = [item for item in Logging().objects(context(), state) if item["kind"] == "PrometheusRule"]
    found = (rule for item in rules for rule in item["spec"]["groups"][0]["rules"])
    return next(rule["expr"] for rule in found if rule["alert"] == "WindowsNodeLogsNotCollected")


def test_the_alert_spares_the_nodes_that_have_no_metrics_on_purpose_and_outlasts_the_last_node():
    state = installed(Logging, a={"es_host": "s"}, b={"es_host": "s", "metrics": False}, n={"es_host": "s"})
    state = recorded(Logging, plan(Logging, "uninstall", state), state=state, limited=True)
    assert 'node!~"b|n"' in missing_nodes(state)
    assert "node!~" not in missing_nodes(roster.following(installed(Logging, a={"es_host": "s"}), {"master": ""}))
