import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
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


@pytest.mark.parametrize(
    ("objects", "undo", "mode"),
    [
        ([NODE_EXPORTER], {}, "daemonset"),
        (STOPPED, {}, "sidecar"),
        (STOPPED, {"operator_replicas": 1}, "daemonset"),
        ([*STOPPED, MINIMAL], {}, "daemonset"),
    ],
    ids=["managed", "stopped by others", "stopped by us", "the profile drops the series"],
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
