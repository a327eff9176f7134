"""Which cluster each host of a playbook's run belongs to, and which roles run there."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._core.errors import InputError
from .._core.roles import ROLES, WINDOWS_ROLES
from .._core.run import RENDER

# A Windows node; a host that stands for a cluster; and any other host, which may still set our variables.
WINDOWS, CLUSTER, OTHER = "windows", "cluster", "other"
CLUSTERS_GROUP = "blindspot_clusters"


@dataclass(frozen=True)
class Host:
    name: str
    kind: str
    cluster: str  # the same for all hosts of one cluster
    settings: Mapping[str, Any] = field(default_factory=dict)  # its own blindspot_ variables, without the prefix
    in_limit: bool = True


@dataclass(frozen=True)
class Request:
    operation: str
    role: str = ""  # a role's own playbook runs that one alone
    tags: Collection[str] = ()
    skip_tags: Collection[str] = ()


@dataclass(frozen=True)
class Choice:
    roles: list[str]
    required: list[str]  # those that the user has named
    cluster_id: str | None


def agreed(key: str, hosts: Sequence[Host]) -> Any:
    """The one value that these hosts give a variable, or None. Those within `--limit` come first."""
    setting = [host for host in hosts if key in host.settings]
    setting = [host for host in setting if host.in_limit] or setting
    first_with: dict[str, str] = {}
    for host in setting:
        value = host.settings[key]
        first_with.setdefault(", ".join(sorted(value)) if isinstance(value, list) else str(value), host.name)
    if len(first_with) > 1:
        (one, first), (other, second) = list(first_with.items())[:2]
        raise InputError(
            f"blindspot_{key} is {one} for {first}, but {other} for {second}, so nothing was changed. Give all hosts "
            "of one cluster the same value."
        )
    return setting[0].settings[key] if setting else None


def choose(request: Request, hosts: Sequence[Host]) -> Choice:
    """`hosts` are all those of one cluster."""
    named = [request.role] if request.role else agreed("roles", hosts)
    tagged = [role for role in ROLES if role in request.tags]
    default = WINDOWS_ROLES if request.operation in ("install", RENDER) else ROLES
    wanted = (tagged or default) if named is None else ROLES if "all" in named else named
    is_tagged = ROLES if {"all", "tagged"} & set(request.tags) or not request.tags else tagged
    roles = [role for role in ROLES if role in wanted and role in is_tagged and role not in request.skip_tags]
    required = [role for role in roles if role in (named or ()) or role in tagged]
    return Choice(roles, required, agreed("cluster_id", hosts))


def names_cluster(host: Host) -> bool:
    return bool({"kubeconfig", "context"} & host.settings.keys())


def is_stray(host: Host, hosts: Sequence[Host]) -> bool:
    """Whether localhost only happens to lead to its cluster: it names none, and every Windows host is in another."""
    nodes = [other for other in hosts if other.kind == WINDOWS]
    is_default = host.name == "localhost" and not names_cluster(host)
    return is_default and bool(nodes) and all(node.cluster != host.cluster for node in nodes)
