"""Asks the API server whether we may do something, so that every refusal is known before the first write."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._core.errors import ClusterError
from .._core.objects import Kind, Object, Ref
from .client import Cluster, concurrently

_RBAC = "rbac.authorization.k8s.io"
_NAMESPACES_SHOWN = 3


class MissingError(ClusterError):
    """Lists every permission that the account lacks."""


class Permission(NamedTuple):
    verb: str
    group: str
    resource: str  # may end in /subresource
    namespace: str = ""
    name: str = ""


class Need(NamedTuple):
    """A permission, unless all of `alternative` are held."""

    permission: Permission
    alternative: tuple[Permission, ...] = ()


def to(cluster: Cluster, verbs: str, kind: Kind, namespace: str = "") -> list[Need]:
    resource = cluster.require(kind)
    scope = namespace if resource.namespaced else ""
    return [Need(Permission(verb, kind.group, resource.plural, scope)) for verb in verbs.split()]


def to_grant(written: Iterable[Object], wanted: Sequence[Object]) -> list[Need]:
    """Kubernetes lets one write or bind a role only with `escalate` or `bind`, or when holding all of its rights."""
    roles = {Ref.of(item): item for item in wanted if item["kind"] in ("Role", "ClusterRole")}
    needs = []
    for item in written:
        ref = Ref.of(item)
        if ref in roles:
            verb, role = "escalate", ref
        elif ref.kind.group == _RBAC:
            kind = item["roleRef"]["kind"]
            verb, role = (
                "bind",
                Ref(Kind(_RBAC, kind), ref.namespace if kind == "Role" else "", item["roleRef"]["name"]),
            )
        else:
            continue
        rights = tuple(
            Permission(right, group, resource, ref.namespace, name)
            for rule in roles.get(role, {}).get("rules", [])
            for group in rule["apiGroups"]
            for resource in rule["resources"]
            for right in rule["verbs"]
            for name in rule.get("resourceNames", [""])
        )
        only = role.name if verb == "bind" else ""  # one may be allowed to bind a single role
        needs.append(Need(Permission(verb, _RBAC, role.kind.name.lower() + "s", ref.namespace, only), rights))
    return needs


def _ask(cluster: Cluster, permission: Permission) -> bool:
    resource, _slash, subresource = permission.resource.partition("/")
    attributes = {**permission._asdict(), "resource": resource, "subresource": subresource}
    review = cluster.request(
        "POST",
        "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
        "check permissions",
        body={"spec": {"resourceAttributes": attributes}},
    )
    return bool(review["status"]["allowed"])


def _denied(cluster: Cluster, permissions: set[Permission]) -> set[Permission]:
    # Broad questions first: a right that holds everywhere needs no question for each namespace.
    for widen in ({"namespace": "", "name": ""}, {}):
        questions = list({permission._replace(**widen) for permission in permissions})
        allowed = dict(zip(questions, concurrently(lambda question: _ask(cluster, question), questions)))
        permissions = {permission for permission in permissions if not allowed[permission._replace(**widen)]}
    return permissions


def require(cluster: Cluster, needs: Iterable[Need]) -> None:
    needs = set(needs)
    if not needs or _ask(cluster, Permission("*", "*", "*")):
        return
    denied = _denied(cluster, {need.permission for need in needs})
    unmet = [need for need in needs if need.permission in denied]
    denied = _denied(cluster, {permission for need in unmet for permission in need.alternative})
    missing = {need.permission for need in unmet if not need.alternative or denied.intersection(need.alternative)}
    if missing:
        raise MissingError(
            f"This account lacks permissions, so nothing was changed: {_describe(missing)}. "
            "Grant them, or log in as a cluster-admin."
        )


def _describe(missing: set[Permission]) -> str:
    namespaces: dict[str, list[str]] = {}
    for permission in sorted(
        {one._replace(name="") for one in missing}, key=lambda one: (one.resource, one.verb, one.namespace)
    ):
        what = f"{permission.verb} {permission.resource}" + (f".{permission.group}" if permission.group else "")
        namespaces.setdefault(what, []).append(permission.namespace)
    parts = []
    for what, names in namespaces.items():
        more = f" and {len(names) - _NAMESPACES_SHOWN} more" if len(names) > _NAMESPACES_SHOWN else ""
        parts.append(what if "" in names else f"{what} in {', '.join(names[:_NAMESPACES_SHOWN])}{more}")
    return "; ".join(parts)
