"""What one run asks for, whatever the role."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import inputs, options
from .options import Option, Table

WINDOWS_ROLES = ("windows_monitoring", "windows_logging")
CLUSTER_ROLES = ("hypershift_metrics", "systemd_exporter", "baremetal_hw")
ROLES = (*WINDOWS_ROLES, *CLUSTER_ROLES)
RECONCILE, RENDER = "reconcile", "render"
APPLIED, EXTERNAL = "applied", "external"
CHANGES = ("install", "upgrade", "downgrade", RECONCILE, "uninstall")
VERSION_MOVES = ("upgrade", "downgrade")
_SHARED_CONFIG_MAPS = (
    "cluster-monitoring-config",
    "user-workload-monitoring-config",
    "sre-metric-set",
    "hypershift-operator-install-flags",
)


def _as_given(name: str, value: Any) -> Any:
    return value


def _own_files(name: str, value: Any) -> dict[str, str]:
    return inputs.read_all(f"{name}.", inputs.mapping(name, value), dict.fromkeys(_SHARED_CONFIG_MAPS, inputs.text))


VARIABLES = Table(
    "blindspot_",
    options.listing(
        "roles",
        "The roles to run, or `all`. It holds for a whole cluster, whichever of its hosts or groups sets it. Hosts of "
        "one cluster that set it differently are refused, unless `--limit` leaves only one value.",
        inputs.list_of(inputs.choice("all", *ROLES)),
    ),
    Option("kubeconfig", "raw", _as_given, "The kubeconfig of this host's cluster, as a path on the controller."),
    options.text("context", "The context to use from that kubeconfig."),
    options.text(
        "cluster_id",
        "The ID that the cluster must have, which is `spec.clusterID` of its ClusterVersion. Any other is refused.",
        inputs.uuid,
    ),
    Option(
        "windows_hosts",
        "raw",
        _as_given,
        "The host pattern of the Windows nodes, given with `-e`. Without it, they are the group `windows`, in any "
        "letter case.",
    ),
    options.number(
        "batch_size",
        "How many Windows nodes of each cluster change at a time, given with `-e`. Without it, `upgrade` and "
        "`downgrade` change one at a time, and the other playbooks all at once.",
        1,
        10_000,
    ),
    options.text(
        "image",
        "The image with Python 3.9 or newer that our pods run on. Without it, they use the cluster's "
        "`openshift/tools`, which is new enough from OpenShift 4.16.",
        guard=options.always,
    ),
    options.listing(
        "reset",
        "The guarded settings that this run may return to their defaults, as the names of their variables, or `all`.",
        inputs.list_of(lambda name, value: inputs.text(name, value).lower()),
    ),
    options.flag("wait", "Whether to wait until the workloads run and their data arrives.", True),
    options.number(
        "wait_timeout",
        "The seconds that one wait may take. A Windows service gets at most 120 to come up.",
        1,
        86400,
        300,
    ),
    options.text("cache_dir", "Where installers with a checksum are kept.", default="~/.cache/blindspot.openshift"),
    options.text("installers_dir", "A folder whose files are used in place of URLs that end in their names."),
    options.choice(
        "objects",
        "Who applies the cluster's objects. With `applied`, the playbooks do. With `external`, a GitOps tool applies "
        "what `render` has written. If it is not given, the playbooks other than `install` keep the recorded way.",
        APPLIED,
        EXTERNAL,
        default=APPLIED,
        guard=options.always,
    ),
    options.text("render_dir", "The folder on the controller into which `render` writes. Each cluster needs its own."),
    options.mapping(
        "render_merge",
        "Your own file for each shared ConfigMap, by the ConfigMap's name. `render` merges our keys into it.",
        _own_files,
    ),
    options.text("verify_json", "A file to which `verify` also writes its findings, as JSON."),
    options.text("verify_html", "A file to which `verify` also writes its findings, as one HTML page."),
    options.choice(
        "verify_show", "Which findings `verify` prints. The files have all.", "all", "problems", default="all"
    ),
)
WAITING = VARIABLES.only("wait", "wait_timeout")
OBJECTS = VARIABLES.only("objects")
RESET = VARIABLES.only("reset")
RENDERING = VARIABLES.only("render_dir", "render_merge")
DOWNLOADS = VARIABLES.only("cache_dir", "installers_dir")

_OPERATION = (
    "`install` resets the settings that are not given, and refuses to if they are guarded. `upgrade` and `downgrade` "
    "keep them as they were installed, and each refuses the other's direction. `reconcile` goes by the recorded "
    "settings and versions alone. `render` decides as `install` does, but writes files and only reads the cluster."
)
REQUIRED = options.flag("required", "Whether to fail, instead of skipping, where the role does not apply.", True)
FOR_CLUSTER_ROLES = Table(
    "",
    options.choice("operation", _OPERATION, *CHANGES, RENDER, default="install"),
    options.flag("validate_only", "Whether to stop after checking the input and the permissions.", False),
    REQUIRED,
    options.text("tools_image", VARIABLES.options["image"].description),
)
FOR_WINDOWS_ROLES = Table(
    "",
    options.choice("operation", _OPERATION, *CHANGES, RENDER, "verify", default="install"),
    REQUIRED,
    options.flag("limited", "Whether the run has only some of the nodes, and so must leave the others alone.", False),
)


@dataclass(frozen=True)
class Run:
    operation: str
    release: str
    wait: bool = True
    wait_timeout: int = 300
    limited: bool = False  # the run names only some hosts, so it must leave the others as they are
    required: bool = True  # the user named the role, so it fails where it cannot apply instead of being skipped
    objects: str = ""  # who applies them, if the user has said
    renders: bool = False  # the decisions of an install go into files
    reset: Sequence[str] = ()  # the guarded variables that may return to their defaults

    @classmethod
    def of(cls, release: str, given: Mapping[str, Any]) -> Run:
        names = ("wait", "wait_timeout", "limited", "required", "objects", "reset")
        named, operation = {name: given[name] for name in names if name in given}, given.get("operation", "install")
        return cls("install" if operation == RENDER else operation, release, **named, renders=operation == RENDER)

    def leaves_objects(self, was_external: bool) -> bool:
        """Whether a GitOps tool applies them."""
        if self.renders or self.objects:
            return self.renders or self.objects == EXTERNAL
        return was_external and self.operation != "install"

    def may_reset(self, variable: str) -> bool:
        return variable in self.reset or "all" in self.reset

    @property
    def moves_versions(self) -> bool:
        return self.operation in VERSION_MOVES

    @property
    def reconciles(self) -> bool:
        return self.operation == RECONCILE
