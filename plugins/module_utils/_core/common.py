"""The variables and options that all roles have."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from . import inputs, options
from .errors import InputError
from .options import Option, Table
from .roles import ROLES
from .run import APPLIED, CHANGES, EXTERNAL, PLATFORM, RENDER, USER_WORKLOAD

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


def _source(name: str, value: Any) -> dict[str, str]:
    readers = dict.fromkeys(("url", "path", "revision"), inputs.text)
    found = inputs.read_all(f"{name}.", inputs.mapping(name, value), readers)
    if urlsplit(found.get("url", "")).password:
        raise InputError(f"{name}.url has a password, which would go into Git. Give the login to Argo CD instead.")
    return found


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
    options.flag(
        "require_checksums", "Whether to refuse an installer whose checksum is neither given nor pinned.", False
    ),
    options.listing(
        "forget_nodes",
        "The Windows nodes that have left the cluster and whose machines are destroyed, or `all`. No run then warns "
        "of what we had put on them.",
        inputs.list_of(lambda name, value: inputs.text(name, value).lower()),
    ),
    options.choice(
        "objects",
        "Who applies the cluster's objects. With `applied`, the playbooks do. With `external`, a GitOps tool applies "
        "what `render` has written. If it is not given, the playbooks other than `install` keep the recorded way.",
        APPLIED,
        EXTERNAL,
        default=APPLIED,
        guard=options.always,
    ),
    options.choice(
        "stack",
        "The monitoring stack that gets our metrics and alerts. Red Hat supports only `user_workload`. If it is not "
        "given, a role stays where it is, and a new one joins those that are under `user_workload`.",
        PLATFORM,
        USER_WORKLOAD,
        default=PLATFORM,
    ),
    options.listing(
        "changed_planes",
        "The namespaces of the hosted control planes that have changed. With it, `reconcile` may leave the others "
        "unchecked. The rulebook sets it.",
    ),
    options.text("render_dir", "The folder on the controller into which `render` writes. Each cluster needs its own."),
    options.mapping(
        "render_merge",
        "Your own file for each shared ConfigMap, by the ConfigMap's name. `render` merges our keys into it.",
        _own_files,
    ),
    options.mapping(
        "render_source",
        "Where Argo CD finds the rendered folder: the repository's `url`, and optionally the `path` in it and the "
        "`revision`. Without them, they are the folder's path in its Git checkout, and `HEAD`.",
        _source,
    ),
    options.text("plan_file", "A Markdown file to which a run writes what it changes, or in check mode would change."),
    options.text("status_json", "A file to which `status` also writes its findings, as JSON."),
    options.text("verify_json", "A file to which `verify` also writes its findings, as JSON."),
    options.text("verify_html", "A file to which `verify` also writes its findings, as one HTML page."),
    options.choice(
        "verify_show", "Which findings `verify` prints. The files have all.", "all", "problems", default="all"
    ),
)
WAITING = VARIABLES.only("wait", "wait_timeout")
OBJECTS = VARIABLES.only("objects")
STACK = VARIABLES.only("stack")
RESET = VARIABLES.only("reset")
RENDERING = VARIABLES.only("render_dir", "render_merge", "render_source")
DOWNLOADS = VARIABLES.only("cache_dir", "installers_dir", "require_checksums")
FORGETTING = VARIABLES.only("forget_nodes")

_OPERATION = (
    "`install` resets the settings that are not given, and refuses to if they are guarded. `upgrade` and `downgrade` "
    "keep them as they were installed, and each refuses the other's direction. `reconcile` goes by the recorded "
    "settings and versions alone. `render` decides as `install` does, but writes files and only reads the cluster."
)
FOR_ROLES = Table(
    "",
    options.flag("required", "Whether to fail, instead of skipping, where the role does not apply.", True),
    options.flag("check_variables", "Whether to refuse a mistyped variable with the role's prefix, or ours.", False),
    options.flag("journal", "For our playbooks: whether to keep the result for their summary.", False),
)
TOOLS_IMAGE = Table("", options.text("tools_image", VARIABLES.options["image"].description))
FOR_CLUSTER_ROLES = Table(
    "",
    options.choice("operation", _OPERATION, *CHANGES, RENDER, default="install"),
    options.flag("validate_only", "Whether to stop after checking the input and the permissions.", False),
    options.flag("stands_for_cluster", "Whether the host is only a name for its cluster, and no machine.", False),
)
FOR_WINDOWS_ROLES = Table(
    "",
    options.choice("operation", _OPERATION, *CHANGES, RENDER, "verify", default="install"),
    options.flag("limited", "Whether the run has only some of the nodes, and so must leave the others alone.", False),
)
