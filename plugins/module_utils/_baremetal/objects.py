"""Everything that the role baremetal_hw puts into the cluster."""

from __future__ import annotations

from collections.abc import Mapping

from .._core.objects import Object
from .._kube import dashboards, pod_program
from .._kube.manifests import MONITORING, discovery_grant, grant, manifest, rule
from .._kube.pod_program import PodProgram
from .._kube.policies import Policy
from . import alerts, dashboard, names
from .hardware import baseline
from .names import COLLECTOR, DAEMON, NAMESPACE, REPORTS_NAMESPACE
from .settings import Settings

COLLECTOR_PROGRAM, DAEMON_PROGRAM = "_baremetal.program.collector", "_baremetal.program.daemon"
RULES = "baremetal-hw"
HOST_WRITER = f"{COLLECTOR}-hosts"
_RUNBOOK = "baremetal-hw-runbook"
_FOLLOW = "list watch"
# A pod's token names its Node, and a report has the name of its Node.
OWN_REPORT = Policy(
    "blindspot-own-hardware-report",
    REPORTS_NAMESPACE,
    "configmaps",
    ("CREATE", "UPDATE"),
    f"request.userInfo.username == 'system:serviceaccount:{NAMESPACE}:{DAEMON}'",
    "object.metadata.name in request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([])",
    "A daemon may write only the report of the Node that its token names.",
)


def build(state: Object, archives: Mapping[str, str], runbook: str) -> list[Object]:
    settings = Settings.of(state["given"])
    # The console shows the runbook, so the link also works without the internet.
    runbook_url = f"{state['console']}/k8s/ns/{NAMESPACE}/configmaps/{_RUNBOOK}"
    return [
        *_collector(settings, state["image"], archives[COLLECTOR_PROGRAM]),
        *(_daemon(settings, state, archives[DAEMON_PROGRAM]) if settings.daemon else ()),
        *(manifest("v1", "ConfigMap", name, NAMESPACE, labels={baseline.LABEL: "true"}) for name in baseline.SHARDS),
        manifest(MONITORING, "PrometheusRule", RULES, NAMESPACE, spec={"groups": alerts.groups(settings, runbook_url)}),
        manifest("v1", "ConfigMap", _RUNBOOK, NAMESPACE, data={"runbook.md": runbook}),
        dashboards.config_map("dashboard-baremetal-hw", dashboard.content()),
    ]


def _collector(settings: Settings, image: str, archive: str) -> list[Object]:
    config = {name: getattr(settings, name) for name in ("alert_duration", "daemon", "update_hosts")}
    program = PodProgram(COLLECTOR, NAMESPACE, image, archive, config)
    watches = [
        rule("metal3.io", "baremetalhosts hardwaredata", _FOLLOW),
        rule("machine.openshift.io", "machines", _FOLLOW),
        rule("", "nodes", _FOLLOW),
    ]
    stores = [rule("", "configmaps", _FOLLOW), rule("", "configmaps", "get patch", baseline.SHARDS)]
    objects = [
        *program.deployment(),
        *program.monitor(),
        # The namespace's own Role for Prometheus may not cover EndpointSlices.
        *discovery_grant(f"{RULES}-prometheus", NAMESPACE),
        *grant(program.account, COLLECTOR, "", watches),
        *grant(program.account, COLLECTOR, NAMESPACE, stores),
    ]
    if settings.daemon:
        objects += grant(program.account, COLLECTOR, REPORTS_NAMESPACE, [rule("", "configmaps", _FOLLOW)])
    if settings.update_hosts:
        writes = rule("metal3.io", "baremetalhosts hardwaredata", "get patch")
        objects += grant(program.account, HOST_WRITER, NAMESPACE, [writes])
    return objects


def _daemon(settings: Settings, state: Object, archive: str) -> list[Object]:
    config = {"port": settings.daemon_port, "ignored_addresses": [*state["virtual_ips"], *settings.ignored_addresses]}
    program = PodProgram(DAEMON, NAMESPACE, state["image"], archive, config, memory="30Mi", port=settings.daemon_port)
    mounts = {
        "sys": ("/sys", "Directory", names.HOST_SYSFS),
        **{name: (f"/proc/{name}", "File", f"{names.HOST_PROCFS}/{name}") for name in ("cpuinfo", "meminfo")},
    }
    container = {
        # Only their owner may read the serial number and the memory modules. That takes no capability.
        "securityContext": {**pod_program.RESTRICTED, "runAsNonRoot": False, "runAsUser": 0},
        "volumeMounts": [{"name": name, "mountPath": mount[2], "readOnly": True} for name, mount in mounts.items()],
    }
    pod = {
        "hostNetwork": True,
        "volumes": [{"name": name, "hostPath": {"path": mount[0], "type": mount[1]}} for name, mount in mounts.items()],
    }
    return [
        manifest("v1", "Namespace", REPORTS_NAMESPACE),
        *program.daemon_set(container, pod, "privileged"),
        *program.monitor([pod_program.NODE_AS_INSTANCE]),
        *grant(program.account, DAEMON, "", [rule("", "nodes", "get")]),
        *grant(program.account, DAEMON, REPORTS_NAMESPACE, [rule("", "configmaps", f"{_FOLLOW} create patch")]),
    ]
