"""The fix that `verify` prints for a role's objects works word for word. Each role's own tests try its other hops."""

import pytest

from support import playbooks
from support.playbooks import play


@pytest.mark.slow
@pytest.mark.parametrize(
    "role",
    [
        pytest.param("windows_monitoring", marks=pytest.mark.lab("monitoring")),
        pytest.param("systemd_exporter", marks=pytest.mark.lab("systemd")),
        pytest.param("hypershift_metrics", marks=pytest.mark.lab("hypershift")),
        pytest.param("baremetal_hw", marks=pytest.mark.lab("baremetal")),
    ],
)
def test_a_role_that_is_missing_or_damaged_is_repaired(role, inventory, api):
    answers = {"windows_monitoring_node_ip": "192.0.2.1", "windows_monitoring_port": playbooks.empty_exporter()}
    hosts = inventory({"one": answers}, blindspot_wait=True)

    def repair(hop):
        findings = playbooks.verify(inventory=hosts, blindspot_roles=role, fails=True)
        (finding,) = [one for one in findings if one["state"] == "broken"]
        assert finding["hop"] == hop
        playbooks.follow(finding["fix"], inventory=hosts)

    repair("installed")
    record = api.get("ConfigMap", f"blindspot-{role.replace('_', '-')}", "openshift-config")
    part_of = "applyset.kubernetes.io/part-of=" + record["metadata"]["labels"]["applyset.kubernetes.io/id"]
    monitor = api.list("ServiceMonitor", labels=part_of)[0]["metadata"]
    api.delete("ServiceMonitor", monitor["name"], monitor["namespace"])
    repair("objects")
    assert play(role, inventory=hosts).changed == 0
    playbooks.verify(inventory=hosts, blindspot_roles=role)
