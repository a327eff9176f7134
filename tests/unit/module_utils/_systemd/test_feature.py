import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import ClusterError, InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd import sidecar
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd.feature import SystemdExporter
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd.objects import TEXTFILE_VOLUME
from support.memory_cluster import VERSION, context, edited

FEATURE, MONITORING = SystemdExporter(), "openshift-monitoring"
POD = {"metadata": {}, "spec": {"containers": [{"name": "node-exporter"}], "volumes": [{"name": TEXTFILE_VOLUME}]}}
NODE_EXPORTER = manifest("apps/v1", "DaemonSet", "node-exporter", MONITORING, spec={"template": POD})
OVERRIDE = {"group": "apps", "kind": "Deployment", "namespace": MONITORING, "name": "cluster-monitoring-operator"}
STOPPED = [{**VERSION, "spec": {"overrides": [{**OVERRIDE, "unmanaged": True}]}}, NODE_EXPORTER]
MINIMAL = manifest(
    "v1",
    "ConfigMap",
    "cluster-monitoring-config",
    MONITORING,
    data={"config.yaml": "prometheusK8s: {collectionProfile: minimal}"},
)
ENDED = {**MINIMAL, "data": {"config.yaml": MINIMAL["data"]["config.yaml"] + "\n---\n"}}
RESOURCE = manifest(
    "config.openshift.io/v1alpha1",
    "ClusterMonitoring",
    "cluster",
    spec={"prometheusConfig": {"collectionProfile": "Minimal"}},
)
OVERRULING = {**MINIMAL, "data": {"config.yaml": "prometheusK8s: {retention: 1d}"}}


@pytest.mark.parametrize(
    ("objects", "undo", "mode"),
    [
        ([NODE_EXPORTER], {}, "daemonset"),
        (STOPPED, {}, "sidecar"),
        (STOPPED, {"operator_replicas": 1}, "daemonset"),
        ([*STOPPED, MINIMAL], {}, "daemonset"),
        ([*STOPPED, ENDED], {}, "daemonset"),
        ([*STOPPED, RESOURCE], {}, "daemonset"),
        ([*STOPPED, RESOURCE, OVERRULING], {}, "sidecar"),
    ],
    ids=["managed", "stopped by others", "stopped by us", "minimal", "and ---", "by the resource", "overruled"],
)
def test_auto(objects, undo, mode):
    assert FEATURE.decide(context(*objects, recorded={"undo": undo})).state["mode"] == mode


def test_the_side_car_needs_consent_to_stop_the_operator():
    with pytest.raises(InputError, match="unmanage_cmo=true"):
        FEATURE.decide(context(NODE_EXPORTER, mode="sidecar"))


def test_removal_takes_back_the_side_car_and_the_override():
    installing = context(NODE_EXPORTER, mode="sidecar", unmanage_cmo=True)
    state = FEATURE.decide(installing).state
    changed, undo = edited(FEATURE.edits(installing, state).after, VERSION, NODE_EXPORTER)
    assert (changed[0]["spec"]["overrides"], sidecar.is_present(changed[1])) == (
        [{**OVERRIDE, "unmanaged": True}],
        True,
    )

    removal = FEATURE.edits(context(*changed, operation="uninstall", recorded={**state, "undo": undo}), None)
    restored, undo = edited(removal.before, *changed, undo=undo)
    assert (restored[0], sidecar.is_present(restored[1]), undo) == (VERSION, False, {})


def test_reconcile_does_not_stop_an_operator_that_an_admin_has_started_again():
    recorded = FEATURE.decide(context(NODE_EXPORTER, mode="sidecar", unmanage_cmo=True)).state
    assert FEATURE.decide(context(*STOPPED, operation="reconcile", recorded=recorded)).state == recorded
    with pytest.raises(ClusterError, match="runs again"):
        FEATURE.decide(context(NODE_EXPORTER, operation="reconcile", recorded=recorded))


def test_reconcile_does_not_move_into_node_exporter_while_an_admin_has_stopped_the_operator():
    recorded = FEATURE.decide(context(NODE_EXPORTER)).state
    assert FEATURE.decide(context(*STOPPED, operation="reconcile", recorded=recorded)).state["mode"] == "daemonset"
