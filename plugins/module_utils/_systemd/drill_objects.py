"""The short-lived pod that causes a restart for the acceptance test."""

from __future__ import annotations

from collections.abc import Sequence

from .._core.objects import POD, Object, Ref
from .._kube import manifests
from .._kube.manifests import manifest
from .._kube.pod_program import PodProgram, merged
from .._kube.program_code import Code
from .._kube.stacks import Stack
from . import units as systemd_units
from .objects import BUS, BUS_MOUNT, BUS_VOLUME, PRIVILEGED

INSTANCE = "@blindspot-acceptance.service"


def unit_names(units: Sequence[str]) -> list[str]:
    """Names that the exporter matches as it is configured, and that no real unit has: instances of listed names."""
    templates = [name for name in systemd_units.patterns(units) if name.endswith("@*.service")]
    return [name.replace("@*.service", INSTANCE) for name in templates]


def pod_in(stack: Stack) -> Ref:
    return Ref(POD, stack.namespace("systemd-acceptance"), "restart-a-unit")


def objects(pod: Ref, state: Object, code: Code, lifetime: int) -> list[Object]:
    name, namespace = pod.name, pod.namespace
    config = {"bus": BUS, "names": unit_names(state["units"]), "lifetime": lifetime}
    program = PodProgram(name, namespace, state["image"], code, config)
    use = manifests.rule("security.openshift.io", "securitycontextconstraints", "use", ["privileged"])
    spec = {
        "serviceAccountName": name,
        "automountServiceAccountToken": False,
        "restartPolicy": "Never",
        "nodeSelector": {"kubernetes.io/os": "linux"},
        "tolerations": [{"key": "node-role.kubernetes.io/master", "operator": "Exists"}],
        # systemd lets only root start a unit.
        "containers": [merged(program.bare_container(), {"securityContext": PRIVILEGED, "volumeMounts": [BUS_MOUNT]})],
        "volumes": [program.volume(), BUS_VOLUME],
    }
    return [
        manifests.privileged_namespace(namespace, {}),
        *program.config_maps(),
        manifest("v1", "ServiceAccount", name, namespace),
        *manifests.grant(program.account, name, namespace, [use]),
        manifest("v1", "Pod", name, namespace, annotations={"openshift.io/required-scc": "privileged"}, spec=spec),
    ]
