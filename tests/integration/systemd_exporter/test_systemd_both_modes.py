import pytest

from lab import cluster
from lab.api import role_for
from lab.systemd import UPSTREAM
from lab.systemd.hosts import Host
from lab.world import wait_for
from support import eventually, playbooks, programs
from support import systemd as role
from support.systemd import CORE_UNITS, MODES, value

pytestmark = pytest.mark.lab("systemd")
slow = pytest.mark.slow


@slow
@pytest.mark.parametrize(
    ("mode", "version"),
    [
        ("sidecar", "0.4.0"),
        ("sidecar", "0.7.0"),
        ("daemonset", "0.2.0"),
        ("daemonset", "0.7.0"),
    ],
)
def test_the_upstream_exporter_gives_the_same_series(mode, version):
    with role.installed(image=f"{UPSTREAM}:v{version}", **MODES[mode]):
        for series in ("systemd_service_restart_total", "systemd_unit_state", "systemd_unit_start_time_seconds"):
            eventually(lambda series=series: role.units_on("worker-0", series), {*CORE_UNITS, "dbus-broker.service"})
        eventually(lambda: {labels["type"] for labels, _ in role.current("systemd_unit_state")}, {"service"})
        role.assert_three_crashes_count_three()
        bus = Host("worker-1").bus
        aside = bus.rename(bus.with_name("aside"))
        try:
            wait_for(lambda: value('systemd_exporter_collection_success{instance="worker-1"}') == 0, "the failure")
        finally:
            aside.rename(bus)


@slow
@pytest.mark.parametrize("mode", MODES)
def test_a_killed_exporter_loses_no_restart(api, mode):
    with role.installed(**MODES[mode]):
        before = int(Host("worker-0").show("kubelet", "NRestarts"))
        programs.kill(role.pod_on(api, "worker-0", mode))
        Host("worker-0").crash("kubelet")
        wait_for(lambda: value(role.RESTARTS) == before + 1, "the count")


@slow
def test_upgrade_keeps_the_settings():
    with role.installed(units="crio", **role.SIDECAR):
        assert role.play("upgrade").changed == 0
        assert role.units_on("worker-0") == {"crio.service"}
        assert not playbooks.broken(playbooks.verify(blindspot_roles="systemd_exporter"))


@slow
def test_missing_permissions_are_listed_before_the_first_write(api):
    user = {"kind": "User", "name": "systemd-reader", "apiGroup": "rbac.authorization.k8s.io"}
    api.apply(
        *role_for(user, "systemd-reader", None, [("*", "*", "get list"), ("", "configmaps", "create update patch")])
    )
    try:
        before = playbooks.dump()
        variables = {f"systemd_exporter_{key}": setting for key, setting in role.SIDECAR.items()}
        result = playbooks.play(
            "systemd_exporter", fails=True, env={"KUBECONFIG": cluster.kubeconfig("systemd-reader")}, **variables
        )
        assert all(f"patch {what}" in result for what in ("clusterversions", "deployments", "daemonsets"))
        assert playbooks.dump() == before
    finally:
        api.delete("ClusterRole", "systemd-reader")
        api.delete("ClusterRoleBinding", "systemd-reader")
