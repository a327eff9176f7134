import os
import re
import shutil
import subprocess

import pytest
import requests
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.applier import Applier
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import Cluster
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd import monitoring_operator
from lab import systemd
from lab.api import manifest
from lab.monitoring import query
from lab.systemd import NAMESPACE, OPERATOR, OVERRIDE
from lab.systemd.hosts import Host
from lab.world import wait_for
from support import eventually, playbooks, programs, reference
from support import systemd as role
from support.systemd import CORE_UNITS, OWN_NAMESPACE, SIDECAR

pytestmark = pytest.mark.lab("systemd")
THEIRS = {"group": "apps", "kind": "Deployment", "namespace": "theirs", "name": "theirs", "unmanaged": True}
WITH_SIDECAR = ["node-exporter", "blindspot-systemd-exporter"]


def overrides(api):
    return api.get("ClusterVersion", "version")["spec"].get("overrides")


def replicas(api):
    return api.get("Deployment", OPERATOR, NAMESPACE)["spec"]["replicas"]


def test_it_is_refused_while_the_operator_runs_and_check_mode_stores_nothing():
    with playbooks.api_writes() as writes:
        refusal = role.play("install", fails=True, mode="sidecar")
        preview = role.play("install", "--check", "--diff", **SIDECAR)
    assert all(words in refusal for words in ("reverts every edit", "blocks cluster upgrades", "hypershift_metrics"))
    assert all(words in preview for words in ("+override:", "+replicas: 0", '"privileged": true'))
    assert [write for write in writes if "selfsubject" not in write] == []


class TestInstalled:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def installation(cls, api):
        role.set_overrides(api, [THEIRS])
        before = playbooks.dump()
        with role.installed(units="defaults, systemd-fsck", **SIDECAR) as result:
            assert "blocks cluster upgrades" in result
            yield
        after = playbooks.dump()
        role.set_overrides(api, None)
        assert after == before

    def test_the_operator_is_stopped_beside_the_overrides_of_others(self, api):
        assert (overrides(api), replicas(api)) == ([THEIRS, OVERRIDE], 0)

    def test_the_units_arrive_through_node_exporter(self, api):
        escaped = r"systemd-fsck@dev-disk-by\x2dlabel-boot.service"
        eventually(lambda: role.units_on("worker-0"), {*CORE_UNITS, "dbus-broker.service", escaped})
        role.assert_three_crashes_count_three()
        assert query("max(max_over_time(node_textfile_scrape_error[1m]))") == [({}, 0)]
        eventually(lambda: len(role.current('systemd_exporter_collection_success{job="node-exporter"}')), 3)

    def test_the_liveness_probe_tells_a_fresh_file_from_an_old_one(self, api, tmp_path):
        pod = role.pod_on(api, "worker-0", "sidecar")
        *command, code = pod["spec"]["containers"][1]["livenessProbe"]["exec"]["command"]
        command.append(code.replace("/var/node_exporter/textfile", str(tmp_path)))
        file = shutil.copy2(role.textfile_of(pod), tmp_path)
        assert subprocess.run(command).returncode == 0
        os.utime(file, (0, 0))
        assert subprocess.run(command).returncode == 1

    def test_a_rerun_writes_nothing(self):
        with playbooks.api_writes() as writes:
            assert role.play("install", units="defaults, systemd-fsck", **SIDECAR).changed == 0
        assert writes == []

    def test_verify_names_a_hung_bus(self):
        with programs.frozen(Host("worker-1").bus_pid):
            wait_for(lambda: not role.units_on("worker-1"), "the series to go")
            hop = role.broken_hop()
        assert (hop["hop"], hop["detail"]) == ("dbus", "the exporter cannot read systemd on worker-1")
        wait_for(lambda: role.units_on("worker-1"), "recovery")

    @pytest.mark.slow
    def test_verify_names_a_file_that_is_old_or_missing(self, api):
        pod = role.pod_on(api, "worker-1", "sidecar")
        file, last = role.textfile_of(pod), "systemd_exporter_last_success_timestamp_seconds"
        with programs.frozen(programs.pid(pod)):
            file.write_text(re.sub(rf"(?m)^{last} .*", f"{last} 1", file.read_text()))
            wait_for(lambda: query(f"{last} == 1"), "the old time")
            assert role.broken_hop()["hop"] == "freshness"
            file.unlink()
            wait_for(lambda: not role.units_on("worker-1"), "the series to go")
            assert role.broken_hop()["hop"] == "series"

    def test_verify_names_a_profile_that_drops_the_series(self, api):
        keep = {"action": "keep", "sourceLabels": ["__name__"], "regex": "(node_load1|node_textfile_scrape_error)"}
        api.delete("ServiceMonitor", "node-exporter", NAMESPACE)
        api.apply(systemd.node_exporter_monitor("node-exporter-minimal", metricRelabelings=[keep]))
        try:
            wait_for(lambda: "node-exporter-minimal/0" in targets() and "/node-exporter/0" not in targets(), "a reload")
            assert role.broken_hop()["hop"] == "profile"
        finally:
            api.delete("ServiceMonitor", "node-exporter-minimal", NAMESPACE)
            api.apply(systemd.node_exporter_monitor())

    def test_verify_names_a_reverted_side_car(self, api):
        role.set_overrides(api, [THEIRS])
        wait_for(lambda: role.containers_of_node_exporter(api) == ["node-exporter"], "the operator's sync")
        assert role.broken_hop()["hop"] == "sidecar"


def targets():
    return requests.get(f"{os.environ['PROMETHEUS_URL']}/api/v1/targets?state=active", timeout=30).text


@pytest.mark.slow
def test_switching_modes_never_leaves_both(api):
    before = playbooks.dump()
    with role.installed(mode="daemonset", wait=False):
        role.play("install", **SIDECAR)
        assert api.get("Namespace", OWN_NAMESPACE) is None
        assert role.containers_of_node_exporter(api) == WITH_SIDECAR
        # An operator that we stopped ourselves is no reason for `auto` to keep it so.
        role.play("install")
        assert role.containers_of_node_exporter(api) == ["node-exporter"]
        assert (overrides(api), replicas(api)) == (None, 1)
        wait_for(lambda: [one["job"] for one, _ in role.current(role.RESTARTS)] == ["systemd-exporter"], "one source")
    assert playbooks.dump() == before


@pytest.mark.slow
def test_the_operator_is_stopped_though_a_sync_under_way_scales_it_up_again(api):
    applier = Applier(Cluster.connect({}), "late_sync", Run("install", "1.0.0", wait_timeout=20))
    send, syncs = applier.cluster.transport.send, [{"spec": {"replicas": 1}}]

    def undone_once(method, path, *rest):
        answer = send(method, path, *rest)
        if syncs and method == "PATCH" and path.endswith(f"/deployments/{OPERATOR}"):
            api.patch("Deployment", OPERATOR, NAMESPACE, syncs.pop())
        return answer

    applier.cluster.transport.send = undone_once
    try:
        for edit in monitoring_operator.stop():
            edit.make(applier)
        assert (syncs, replicas(api)) == ([], 0)
    finally:
        role.set_overrides(api, None)
        api.delete("ConfigMap", "blindspot-late-sync", "openshift-config")
        wait_for(lambda: replicas(api), "the operator")


def test_auto_takes_the_side_car_where_others_unmanaged_the_operator_and_leaves_it_so(api):
    with role.unmanaged(api):
        with role.installed(wait=False):
            assert role.containers_of_node_exporter(api) == WITH_SIDECAR
        assert (overrides(api), replicas(api)) == ([OVERRIDE], 0)


@pytest.mark.slow
def test_a_minimal_profile_is_refused_before_the_operator_is_stopped(api):
    name, text = "cluster-monitoring-config", "prometheusK8s: {collectionProfile: minimal}\n"
    old = api.get("ConfigMap", name, NAMESPACE)
    api.apply(manifest("ConfigMap", name, NAMESPACE, data={"config.yaml": text}))
    try:
        assert "collection profile" in role.play("install", fails=True, **SIDECAR)
        assert (overrides(api), replicas(api)) == (None, 1)
    finally:
        api.delete("ConfigMap", name, NAMESPACE)
        if old:
            api.apply(manifest("ConfigMap", name, NAMESPACE, data=old["data"]))


@pytest.mark.slow
@pytest.mark.parametrize("release", ["ocp4.5", "ocp4.22", "main-2026-08"])
def test_it_enters_and_leaves_a_real_daemon_set(api, release):
    real = yaml.safe_load(reference(f"systemd/{release}/node-exporter-daemonset.yaml").read_text())
    pod = real["spec"]["template"]["spec"]
    for container in pod["containers"] + pod["initContainers"]:
        container["image"] = "registry.example/not-in-the-lab"  # so only the side-car runs
    mounted = [("Secret", one["secret"]["secretName"]) for one in pod["volumes"] if "secret" in one]
    mounted += [("ConfigMap", one["configMap"]["name"]) for one in pod["volumes"] if "configMap" in one]

    def replace_with(daemon_set):
        api.delete("DaemonSet", "node-exporter", NAMESPACE)
        wait_for(lambda: not api.list("Pod", NAMESPACE, "app.kubernetes.io/name=node-exporter"), "the pods to end")
        api.apply(daemon_set)

    def files():
        found = api.list("Pod", NAMESPACE, "app.kubernetes.io/name=node-exporter")
        return [file.read_text() for file in map(role.textfile_of, found) if file.exists()]

    with role.unmanaged(api):
        api.apply(*(manifest(kind, name, NAMESPACE, data={"config.yaml": ""}) for kind, name in mounted))
        replace_with(real)
        try:
            before = playbooks.dump()
            with role.installed(mode="sidecar", wait=False):
                assert 'systemd_service_restart_total{name="kubelet.service"}' in wait_for(files, "a textfile")[0]
                assert role.play("install", mode="sidecar", wait=False).changed == 0
            assert playbooks.dump() == before
        finally:
            replace_with(systemd.node_exporter())
            for kind, name in mounted:
                api.delete(kind, name, NAMESPACE)
