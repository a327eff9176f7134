"""What the tests of the role systemd_exporter share."""

from contextlib import contextmanager

from lab import pods, systemd
from lab.monitoring import query
from lab.systemd import NAMESPACE, OPERATOR, OVERRIDE, hosts
from lab.world import wait_for
from support import playbooks

OWN_NAMESPACE = "openshift-systemd-exporter"
SIDECAR = {"mode": "sidecar", "unmanage_cmo": True}
MODES = {"daemonset": {"mode": "daemonset"}, "sidecar": SIDECAR}
CORE_UNITS = {f"{name}.service" for name in hosts.CORE.split()}
RESTARTS = 'systemd_service_restart_total{name="kubelet.service", instance="worker-0"}'


def play(name, *arguments, fails=False, wait=True, timeout=120, **settings):
    variables = {f"systemd_exporter_{key}": value for key, value in settings.items()}
    common = {"blindspot_roles": "systemd_exporter", "blindspot_wait": wait, "blindspot_wait_timeout": timeout}
    return playbooks.play(name, *arguments, fails=fails, **common, **variables)


@contextmanager
def installed(**settings):
    try:
        yield play("install", **settings)
    finally:
        play("uninstall")


def broken_hop():
    hops = playbooks.verify(fails=True, blindspot_roles="systemd_exporter")
    (hop,) = [hop for hop in hops if hop["state"] == "broken"]
    return hop


def current(selector):
    """Prometheus shows the last samples of a removed scrape job for five more minutes."""
    return query(f"{selector} and timestamp({selector}) > time() - 5")


def value(selector):
    found = current(selector)
    return found[0][1] if len(found) == 1 else None


def units_on(node, series="systemd_service_restart_total"):
    return {labels["name"] for labels, _ in current(f'{series}{{instance="{node}"}}')}


def assert_three_crashes_count_three():
    start = int(hosts.Host("worker-0").show("kubelet", "NRestarts"))
    wait_for(lambda: value(RESTARTS) == start, "the count so far")
    for _ in range(3):
        systemd.crash("kubelet.service")
    assert wait_for(lambda: (count := value(RESTARTS) or 0) >= start + 3 and count, "the restarts") == start + 3


def containers_of_node_exporter(api):
    spec = api.get("DaemonSet", "node-exporter", NAMESPACE)["spec"]["template"]["spec"]
    return [container["name"] for container in spec["containers"]]


def set_overrides(api, overrides):
    api.patch("ClusterVersion", "version", None, {"spec": {"overrides": overrides}})


@contextmanager
def unmanaged(api):
    """As an admin does it by hand."""
    set_overrides(api, [OVERRIDE])
    api.patch("Deployment", OPERATOR, NAMESPACE, {"spec": {"replicas": 0}})
    try:
        yield
    finally:
        set_overrides(api, None)
        wait_for(lambda: api.get("Deployment", OPERATOR, NAMESPACE)["spec"]["replicas"], "the operator")


def pod_on(api, node, mode):
    namespace, name = (NAMESPACE, "node-exporter") if mode == "sidecar" else (OWN_NAMESPACE, "systemd-exporter")
    found = api.list("Pod", namespace, f"app.kubernetes.io/name={name}")
    return next(pod for pod in found if pod["spec"].get("nodeName") == node)


def textfile_of(pod):
    return pods.folder_of(pod) / "volumes/node-exporter-textfile/systemd_exporter.prom"
