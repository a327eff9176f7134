"""The objects and containers of the role systemd_exporter, from the state in its record."""

from __future__ import annotations

import posixpath

from .._core.objects import Kind, Object, Ref
from .._kube import manifests, pod_program
from .._kube.pod_program import PodProgram, merged
from .._kube.program_code import Code
from .._kube.stacks import OF_PLATFORM, Stack
from . import series, settings
from . import units as systemd_units

NAME = "systemd-exporter"
SIDECAR = "blindspot-systemd-exporter"  # every container and volume that we add to node-exporter starts with this
NODE_EXPORTER = Ref(Kind("apps", "DaemonSet"), "openshift-monitoring", "node-exporter")
TEXTFILE_VOLUME = "node-exporter-textfile"
BUS = "/host/run/dbus/system_bus_socket"
# The folder, not the socket, which is made anew when the bus restarts.
BUS_VOLUME = {"name": f"{SIDECAR}-bus", "hostPath": {"path": "/run/dbus"}}
BUS_MOUNT = {"name": BUS_VOLUME["name"], "mountPath": posixpath.dirname(BUS), "readOnly": True}
PRIVILEGED = {"privileged": True, "runAsUser": 0, "readOnlyRootFilesystem": True}

_TEXTFILE = "/var/node_exporter/textfile/systemd_exporter.prom"
_UPSTREAM = "127.0.0.1:9558"
_NOBODY = {**pod_program.RESTRICTED, "runAsUser": 65534}
# Anyone may read units, but SELinux keeps an ordinary container from the host's bus.
_BUS_READER = {**_NOBODY, "seLinuxOptions": {"type": "spc_t"}}


def daemon_set_in(stack: Stack) -> Ref:
    return Ref(NODE_EXPORTER.kind, stack.namespace(NAME), NAME)


def _program(state: Object, code: Code, stack: Stack) -> PodProgram:
    source = {"upstream": _UPSTREAM} if state["upstream"] else {"bus": BUS}
    config = {"units": systemd_units.patterns(state["units"]), **source}
    if state["mode"] == settings.SIDECAR:
        config["textfile"] = _TEXTFILE
        return PodProgram(SIDECAR, NODE_EXPORTER.namespace, state["image"], code, config, "32Mi")
    return PodProgram(NAME, stack.namespace(NAME), state["image"], code, config, "32Mi", stack=stack)


def _upstream_containers(state: Object, program: PodProgram, security: Object) -> list[Object]:
    """It listens on loopback only, where no probe reaches it: our program reports whether it works."""
    if not state["upstream"]:
        return []
    units = systemd_units.regex([*program.config["units"], series.WITNESS])
    flags = settings.upstream_flags(state["upstream"]["version"], units)
    bus = settings.upstream_bus_address(state["upstream"]["version"], BUS)
    container = {
        "name": f"{program.name}-upstream",
        "image": state["upstream"]["image"],
        "args": [f"--web.listen-address={_UPSTREAM}", *flags],
        "env": [{"name": "DBUS_SYSTEM_BUS_ADDRESS", "value": bus}],
        "resources": {"requests": {"cpu": "5m", "memory": "20Mi"}},
        "securityContext": security,
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "volumeMounts": [BUS_MOUNT],
    }
    return [container]


def objects(state: Object, code: Code, stack: Stack) -> list[Object]:
    program = _program(state, code, stack)
    if state["mode"] == settings.SIDECAR:
        return program.config_maps()
    upstream = _upstream_containers(state, program, _BUS_READER)
    own = {"securityContext": _NOBODY} if upstream else {"securityContext": _BUS_READER, "volumeMounts": [BUS_MOUNT]}
    return [
        manifests.privileged_namespace(program.namespace, stack.namespace_labels),
        *stack.discovery(program.namespace),
        *program.daemon_set(own, {"containers": upstream, "volumes": [BUS_VOLUME]}, "privileged"),
        *program.monitor([pod_program.NODE_AS_INSTANCE]),
    ]


def sidecar(state: Object, code: Code) -> dict[str, list[Object]]:
    """The containers and volumes to add to node-exporter's pods."""
    program = _program(state, code, OF_PLATFORM)
    upstream = _upstream_containers(state, program, PRIVILEGED)
    age = f"time.time() - os.path.getmtime('{_TEXTFILE}')"
    is_writing = ["python3", "-ISc", f"import os, sys, time; sys.exit({age} > {series.STALE_AFTER})"]
    own = {
        # Not an annotation, so that the pod's metadata stays as it is. New code or settings restart the pods.
        "env": [{"name": "BLINDSPOT_PROGRAM", "value": program.digest}],
        "securityContext": PRIVILEGED,
        # No readiness probe: our trouble must not make node_exporter's pod unready.
        "livenessProbe": {"exec": {"command": is_writing}, "periodSeconds": 60, "timeoutSeconds": 10},
        "volumeMounts": [
            {"name": TEXTFILE_VOLUME, "mountPath": posixpath.dirname(_TEXTFILE)},
            *([] if upstream else [BUS_MOUNT]),
        ],
    }
    # Optional, so that node_exporter starts even if someone deletes our ConfigMap.
    volumes = [program.volume(is_optional=True), BUS_VOLUME]
    return {"containers": [merged(program.bare_container(), own), *upstream], "volumes": volumes}
