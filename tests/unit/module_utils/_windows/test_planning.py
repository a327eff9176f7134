"""Each host's job, and what the record holds afterwards."""

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import jobs, roster
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.feature import PREPARED, WITHOUT_NODES
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.nodes import Node
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.feature import Monitoring
from support.memory_cluster import context
from support.planning import plan, recorded

INSTALLED = recorded(Monitoring, plan(Monitoring, port=9300, version="0.30.9", checksum="0" * 64))
INTERRUPTED = roster.with_unregistered({}, "n", "192.0.2.19", True)


@pytest.mark.parametrize(
    ("operation", "state", "given", "action"),
    [
        ("install", {}, {}, jobs.INSTALL),
        ("install", {}, {"install": False}, jobs.REGISTER),
        ("install", INSTALLED, {"node": Node("n", "192.0.2.19", wmco=True)}, jobs.UNREGISTER),
        ("upgrade", {}, {}, jobs.SKIP),
        ("verify", INSTALLED, {}, jobs.VERIFY),
        ("uninstall", {}, {}, jobs.UNREGISTER),
        ("uninstall", INSTALLED, {}, jobs.REMOVE),
        ("uninstall", INSTALLED, {"node": None}, jobs.REMOVE),
        ("uninstall", INSTALLED, {"install": False}, jobs.UNREGISTER),
        ("uninstall", INTERRUPTED, {}, jobs.REMOVE),
    ],
)
def test_the_action(operation, state, given, action):
    assert plan(Monitoring, operation, state, **given).action == action


def test_upgrade_keeps_the_settings_but_not_what_pinned_the_version():
    job = plan(Monitoring, "upgrade", INSTALLED)
    assert job.given == {"port": 9300}
    assert Monitoring([job]).decide(context(recorded=INSTALLED)).moves == ["the exporter on n: 0.30.9 -> 0.31.8"]
    with pytest.raises(InputError, match=r"blindspot\.openshift\.upgrade"):
        plan(Monitoring, "downgrade", INSTALLED)


def test_verify_goes_by_the_record_and_misses_a_node_that_is_not_in_it():
    assert plan(Monitoring, "verify", INSTALLED, port=1).given["port"] == 9300
    assert [hop["state"] for hop in plan(Monitoring, "verify", INSTALLED, name="other").hops] == ["broken"]


def test_a_host_without_a_windows_node_is_refused():
    with pytest.raises(InputError, match="No Node matches"):
        plan(Monitoring, node=None)
    with pytest.raises(InputError, match="does not run Windows"):
        plan(Monitoring, node=Node("n", "192.0.2.19", windows=False))


def test_two_hosts_for_one_address_are_refused():
    with pytest.raises(InputError, match="a and b both stand for the address"):
        Monitoring([plan(Monitoring, name="a"), plan(Monitoring, name="b")]).decide(context())


def test_a_node_that_is_gone_or_renamed_leaves_the_record_unless_the_run_is_limited():
    assert recorded(Monitoring, state=INSTALLED, live=["other"]) is None
    assert recorded(Monitoring, state=INSTALLED, live=["other"], limited=True) == INSTALLED
    renamed = recorded(Monitoring, plan(Monitoring, name="new"), state=INSTALLED, live=["new"], limited=True)
    assert list(renamed["nodes"]) == ["new"]


def test_a_node_that_keeps_its_software_is_remembered_without_any_object():
    feature, removing = Monitoring(stage=WITHOUT_NODES), context(operation="uninstall", recorded=INSTALLED)
    state = feature.decide(removing).state
    assert (state, feature.objects(removing, state)) == (INTERRUPTED, [])
    assert recorded(Monitoring, plan(Monitoring, "uninstall", state), state=state) is None


def test_a_certificate_is_asked_for_before_the_first_node_needs_it():
    job, awaited = plan(Monitoring), {"n": {"needs": ["certificate", "login"], "has_node": True}}
    assert Monitoring([job], PREPARED).decide(context()).state == {"nodes": {}, "awaited": awaited}
    serving = recorded(Monitoring, job)
    assert Monitoring([job], PREPARED).decide(context(recorded=serving)).state == serving


def test_logging_without_a_store_is_skipped_unless_it_was_named():
    assert "no ClusterLogForwarder" in plan(Logging, required=False).reason
    with pytest.raises(InputError, match=r"no Elasticsearch.*windows_logging_es_host"):
        plan(Logging)
    assert "restart_docker" not in plan(Logging, es_host="store.test", restart_docker=True).given
