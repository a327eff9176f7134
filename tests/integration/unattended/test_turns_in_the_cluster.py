"""The Leases, and two runs of a role that lives in the cluster."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import ClusterError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import lease, record
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import Cluster
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.lifecycle import Lifecycle
from ansible_collections.blindspot.openshift.plugins.plugin_utils import _programs
from ansible_collections.blindspot.openshift.plugins.plugin_utils._features import CLUSTER_FEATURES
from lab.world import wait_for

pytestmark = pytest.mark.lab("cluster", "monitoring")
NAME, NAMESPACE = "blindspot-trial", "openshift-config"
OPERATIONS = ("install", "upgrade", "downgrade", "reconcile", "uninstall")
SYSTEMD = CLUSTER_FEATURES["systemd_exporter"]


def holders(api):
    return [item["spec"]["holderIdentity"] for item in api.list("Lease", NAMESPACE)]


def test_a_run_that_has_lost_its_lease_writes_no_more_and_leaves_the_new_holders(api, monkeypatch):
    cluster, now = Cluster.connect({}), time.time()
    with lease.held(cluster, NAME, 1):
        api.patch("Lease", NAME, NAMESPACE, {"spec": {"holderIdentity": "other"}})
        with monkeypatch.context() as later, pytest.raises(ClusterError, match="another one took over"):
            later.setattr(time, "time", lambda: now + 60)
            cluster.create(manifest("v1", "ConfigMap", NAME, NAMESPACE))
    assert (holders(api), api.get("ConfigMap", NAME, NAMESPACE)) == (["other"], None)
    api.delete("Lease", NAME, NAMESPACE)


def test_a_lease_is_kept_while_its_run_lives_and_taken_once_that_is_dead(api, monkeypatch):
    monkeypatch.setattr(lease, "_RENEWAL", 0.2)
    monkeypatch.setattr(lease, "_EXPIRY", 3)
    with lease.held(Cluster.connect({}), NAME, 1), pytest.raises(ClusterError, match="Another run has held"):
        lease.held(Cluster.connect({}), NAME, 2).__enter__()
    assert lease.Lease(Cluster.connect({}), NAME).try_to_take()
    dead = holders(api)
    with lease.held(Cluster.connect({}), NAME, 5):
        assert holders(api) not in (dead, [])
    assert holders(api) == []


@pytest.fixture(scope="module", autouse=True)
def namespace(api):
    """One that was there before stays, so no case waits for it to go."""
    api.apply(manifest("v1", "Namespace", "openshift-systemd-exporter"))
    yield
    api.delete("Namespace", "openshift-systemd-exporter")
    wait_for(lambda: not api.get("Namespace", "openshift-systemd-exporter"), "the namespace to go")


def run(operation, **given):
    this_run = Run(operation, "1.0.0", wait=False)
    return Lifecycle(SYSTEMD, Cluster.connect({}), this_run, given, program=_programs.code_of).change()


def installed(api):
    """The settings, by the record and by the cluster."""
    given = record.read(Cluster.connect({}), SYSTEMD.role).state.get("given")
    return given, api.get("ConfigMap", "systemd-exporter", "openshift-systemd-exporter")


@pytest.mark.slow
@pytest.mark.parametrize(("slow", "quick"), list(product(OPERATIONS, OPERATIONS)))
def test_a_run_that_had_to_wait_goes_by_what_the_other_has_left(api, monkeypatch, slow, quick):
    run("install", units=["sshd"])
    api.delete("Service", "systemd-exporter", "openshift-systemd-exporter")  # so that each run has work to do
    held = lease.held

    def held_after_the_other(*arguments):
        monkeypatch.setattr(lease, "held", held)
        run(quick, units=["crio"])
        return held(*arguments)

    monkeypatch.setattr(lease, "held", held_after_the_other)
    run(slow, **({"units": ["kubelet"]} if slow == "install" else {}))
    left = {"uninstall": None, "reconcile": "sshd"}.get(quick, "crio")
    unit = {"uninstall": None, "install": "kubelet"}.get(slow, left)
    given, program = installed(api)
    assert (given, holders(api)) == (unit and {"units": [unit]}, [])
    watched = [name for name in ("sshd", "crio", "kubelet") if name in str(program and program["data"]["config.json"])]
    assert watched == ([unit] if unit else [])
    run("uninstall")


def test_no_role_writes_while_another_run_holds_its_lease(api):
    with ThreadPoolExecutor() as pool:
        with lease.held(Cluster.connect({}), lease.of_role(SYSTEMD.role), 1):
            waiting = pool.submit(run, "install")
            time.sleep(4)
            assert (waiting.done(), installed(api)) == (False, (None, None))
        assert waiting.result()["changed"]
    run("uninstall")
