"""What holds for every feature, whatever it installs."""

import copy
import json

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import ClusterError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import SECRET, Ref
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.reader import Facts, RefusedError
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.lifecycle import Lifecycle
from ansible_collections.blindspot.openshift.plugins.plugin_utils._features import CLUSTER_FEATURES
from support.memory_cluster import MemoryCluster, context, no_code

SERVER = [
    manifest("v1", "Namespace", "openshift-machine-api"),
    manifest("metal3.io/v1alpha1", "BareMetalHost", "worker", "openshift-machine-api"),
]
SYSTEMD = CLUSTER_FEATURES["systemd_exporter"]
each_feature = pytest.mark.parametrize("feature", CLUSTER_FEATURES.values(), ids=lambda feature: feature.role)


@each_feature
def test_the_order_of_the_questions_does_not_matter(feature):
    first = context(*SERVER)
    state = feature.decide(first).state
    untouched = copy.deepcopy(state)
    feature.edits(first, state)
    assert feature.objects(first, state) == feature.objects(context(*SERVER), json.loads(json.dumps(state)))
    assert feature.decide(first).state == state == untouched


@each_feature
@pytest.mark.parametrize("operation", ["upgrade", "downgrade", "uninstall"])
def test_only_install_starts_an_installation(feature, operation):
    assert feature.decide(context(*SERVER, operation=operation)).skipped == "not installed"


@each_feature
def test_a_rehearsal_lists_the_whole_installation_and_writes_nothing(feature):
    cluster = MemoryCluster(*SERVER)  # it has no way to write
    result = Lifecycle(feature, cluster, Run("install", "1.0.0"), program=no_code, check_mode=True).change()
    assert f"create ConfigMap openshift-config/blindspot-{feature.role.replace('_', '-')}" in result["changes"]
    assert any(change.startswith("create ServiceMonitor") for change in result["changes"])


def test_install_resets_the_settings_and_upgrade_keeps_them():
    recorded = SYSTEMD.decide(context(units=["crio"], blindspot_image="mine")).state
    upgraded = SYSTEMD.decide(context(operation="upgrade", recorded=recorded, mode="daemonset")).state
    assert (upgraded["units"], upgraded["image"], upgraded["given"]["mode"]) == (["crio"], "mine", "daemonset")
    installed = SYSTEMD.decide(context(recorded=recorded)).state
    assert (len(installed["units"]), installed["image"]) == (15, "tools")


def test_the_state_absent_removes_but_not_during_an_upgrade():
    recorded = SYSTEMD.decide(context()).state
    assert SYSTEMD.decide(context(recorded=recorded, state="absent")).state is None
    assert SYSTEMD.decide(context(operation="upgrade", recorded=recorded, state="absent")).state == recorded


def test_a_role_that_does_not_apply_fails_only_if_it_was_named():
    hardware = CLUSTER_FEATURES["baremetal_hw"]
    assert hardware.decide(context(required=False)).skipped == "the cluster has no BareMetalHosts"
    with pytest.raises(ClusterError, match="does not apply here"):
        hardware.decide(context())


def test_a_refused_read_is_never_a_missing_object():
    with pytest.raises(RefusedError):
        Facts(MemoryCluster(refused=["Secret"])).get(Ref(SECRET, "a", "b"))


def test_refused_reads_are_all_listed_in_place_of_skipping_the_role():
    run, cluster = (
        Run("install", "1.0.0", required=False),
        MemoryCluster(*SERVER, refused=["BareMetalHost", "ConfigMap"]),
    )
    with pytest.raises(ClusterError, match=r"lacks permissions.*list baremetalhosts.*get configmaps"):
        Lifecycle(CLUSTER_FEATURES["baremetal_hw"], cluster, run, program=no_code).change()
