"""Everything that the role baremetal_hw puts into the cluster."""

from __future__ import annotations

from .._core.objects import Object
from .._kube import dashboards, pod_program
from .._kube.manifests import grant, manifest, privileged_namespace, rule
from .._kube.pod_program import PodProgram
from .._kube.policies import Policy
from .._kube.program_code import Code, Programs
from .._kube.stacks import Site, Stack
from . import alerts, dashboard, names, places
from .hardware import baseline
from .names import COLLECTOR, DAEMON
from .settings import Settings

COLLECTOR_PROGRAM, DAEMON_PROGRAM = "_baremetal.program.collector", "_baremetal.program.daemon"
RULES = "baremetal-hw"
HOST_WRITER = f"{COLLECTOR}-hosts"
_RUNBOOK = "baremetal-hw-runbook"
_FOLLOW = "list watch"


def own_report(stack: Stack) -> Policy:
    """A pod's token names its Node, and a report has the name of its Node."""
    return Policy(
        "blindspot-own-hardware-report",
        places.of_reports(stack),
        "configmaps",
        ("CREATE", "UPDATE"),
        f"request.userInfo.username == 'system:serviceaccount:{places.of_programs(stack)}:{DAEMON}'",
        "object.metadata.name in request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([])",
        "A daemon may write only the report of the Node that its token names.",
    )


def build(stack: Stack, state: Object, programs: Programs, runbook: str) -> list[Object]:
    settings, namespace = Settings.of(state["given"]), places.of_programs(stack)
    # The console shows the runbook, so the link also works without the internet.
    runbook_url = f"{state['console']}/k8s/ns/{namespace}/configmaps/{_RUNBOOK}"
    own = privileged_namespace(namespace, {}) if settings.daemon else manifest("v1", "Namespace", namespace)
    return [
        *([] if namespace == names.NAMESPACE else [own]),
        *_collector(stack, settings, state["image"], programs(COLLECTOR_PROGRAM)),
        *(_daemon(stack, settings, state, programs(DAEMON_PROGRAM)) if settings.daemon else ()),
        *(manifest("v1", "ConfigMap", name, namespace, labels={baseline.LABEL: "true"}) for name in baseline.SHARDS),
        *Site(stack, namespace).rules(RULES, f"{RULES}.rules", alerts.rules(settings, namespace, runbook_url)),
        manifest(
            "v1", "ConfigMap", _RUNBOOK, namespace, data={"runbook.md": runbook.replace("{namespace}", namespace)}
        ),
        dashboards.config_map("dashboard-baremetal-hw", dashboard.content()),
    ]


def _collector(stack: Stack, settings: Settings, image: str, code: Code) -> list[Object]:
    namespace, reports = places.of_programs(stack), places.of_reports(stack)
    config = {name: getattr(settings, name) for name in ("alert_duration", "daemon", "update_hosts")}
    config.update(namespace=namespace, reports_namespace=reports)
    program = PodProgram(COLLECTOR, namespace, image, code, config, stack=stack)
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
        *stack.discovery(namespace, f"{RULES}-prometheus"),
        *grant(program.account, COLLECTOR, "", watches),
        *grant(program.account, COLLECTOR, namespace, stores),
    ]
    if settings.daemon:
        objects += grant(program.account, COLLECTOR, reports, [rule("", "configmaps", _FOLLOW)])
    if settings.update_hosts:
        writes = rule("metal3.io", "baremetalhosts hardwaredata", "get patch")
        objects += grant(program.account, HOST_WRITER, names.NAMESPACE, [writes])
    return objects


def _daemon(stack: Stack, settings: Settings, state: Object, code: Code) -> list[Object]:
    namespace, reports = places.of_programs(stack), places.of_reports(stack)
    config: Object = {
        "port": settings.daemon_port,
        "ignored_addresses": [*state["virtual_ips"], *settings.ignored_addresses],
    }
    config["reports_namespace"] = reports
    program = PodProgram(DAEMON, namespace, state["image"], code, config, "30Mi", settings.daemon_port, stack)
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
        manifest("v1", "Namespace", reports),
        *program.daemon_set(container, pod, "privileged"),
        *program.monitor([pod_program.NODE_AS_INSTANCE]),
        *grant(program.account, DAEMON, "", [rule("", "nodes", "get")]),
        *grant(program.account, DAEMON, reports, [rule("", "configmaps", f"{_FOLLOW} create patch")]),
    ]
