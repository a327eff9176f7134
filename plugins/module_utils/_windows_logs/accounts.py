"""Each node's own ServiceAccounts. The Node owns them, so deleting it ends its access."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from .._core.objects import UNRENDERED, Kind, Object, Ref, dig
from .._kube import manifests
from .._kube.client import Cluster
from .._kube.manifests import RBAC, manifest
from .._kube.permissions import Need, Permission
from .._kube.policies import Policy

NAMESPACE = "openshift-windows-logging"
SERVICE_ACCOUNT = Kind("", "ServiceAccount")
TOKEN_SECONDS = 30 * 86400
NODE_LABEL = "blindspot.openshift/node"
READS_PODS, WRITES_LOGS, WRITES_AUDIT = "reads pods", "writes logs", "writes audit logs"
CLUSTER_ROLES = {
    READS_PODS: "blindspot-windows-logging",
    WRITES_LOGS: "blindspot-windows-logs-writer",
    WRITES_AUDIT: "blindspot-windows-audit-writer",
}
_RULES = {
    READS_PODS: manifests.rule("", "pods namespaces", "get"),
    WRITES_LOGS: manifests.rule("loki.grafana.com", "application infrastructure", "create", ["logs"]),
    WRITES_AUDIT: manifests.rule("loki.grafana.com", "audit", "create", ["logs"]),
}
TO_ISSUE = Need(Permission("create", "", "serviceaccounts/token", NAMESPACE))
SHORT_LIVES = Policy(
    "blindspot-windows-token-lifetime",
    NAMESPACE,
    "serviceaccounts/token",
    ("CREATE",),
    "request.name.startsWith('reader-') || request.name.startsWith('writer-')",
    f"object.spec.expirationSeconds <= {TOKEN_SECONDS}",
    "A Windows node's token may last at most 30 days.",
)
_FITS_A_LABEL = re.compile(r"(?=.{1,63}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")


def short_name(node: str) -> str:
    """The node's own, unless that is too long for a label. A host without a Node may have any."""
    if _FITS_A_LABEL.fullmatch(node):
        return node
    return f"{re.sub('[^a-z0-9]', '-', node)[:50].strip('-')}-{hashlib.sha256(node.encode()).hexdigest()[:12]}".lstrip(
        "-"
    )


class Accounts(NamedTuple):
    reader: str  # also renews both tokens
    writer: str = ""

    @classmethod
    def of(cls, node: str, rights: Collection[str]) -> Accounts:
        name = short_name(node)
        return cls(f"reader-{name}", f"writer-{name}" if WRITES_LOGS in rights else "")

    @property
    def names(self) -> list[str]:
        return [name for name in self if name]


def cluster_roles(rights: Collection[str]) -> list[Object]:
    named = ((name, _RULES[right]) for right, name in CLUSTER_ROLES.items() if right in rights)
    return [manifest(f"{RBAC}/v1", "ClusterRole", name, rules=[rule]) for name, rule in named]


def binding(name: str, right: str, account: str) -> Object:
    role = {"apiGroup": RBAC, "kind": "ClusterRole", "name": CLUSTER_ROLES[right]}
    return manifest(
        f"{RBAC}/v1", "ClusterRoleBinding", name, roleRef=role, subjects=[manifests.account(account, NAMESPACE)]
    )


def objects(node: str, uid: str | None, rights: Collection[str]) -> list[Object]:
    """`uid` is that of its Node, if it has one."""
    accounts = Accounts.of(node, rights)
    holders = {
        READS_PODS: (accounts.reader, accounts.reader),
        WRITES_LOGS: (accounts.writer, accounts.writer),
        WRITES_AUDIT: (f"audit-{accounts.writer}", accounts.writer),
    }
    renewal = manifests.rule("", "serviceaccounts/token", "create", accounts.names)
    items = [
        *(manifest("v1", SERVICE_ACCOUNT.name, name, NAMESPACE) for name in accounts.names),
        *manifests.grant(manifests.account(accounts.reader, NAMESPACE), accounts.reader, NAMESPACE, [renewal]),
        *(
            binding(f"blindspot-windows-{name}", one, account)
            for one, (name, account) in holders.items()
            if one in rights
        ),
    ]
    marks: dict[str, Any] = {"labels": {NODE_LABEL: short_name(node)}, "annotations": {UNRENDERED: "true"}}
    marks.update({"ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": node, "uid": uid}]} if uid else {})
    return [{**item, "metadata": {**item["metadata"], **marks}} for item in items]


def uids(cluster: Cluster, names: Collection[str]) -> dict[str, str | None]:
    found = {name: cluster.get(Ref(SERVICE_ACCOUNT, NAMESPACE, name)) for name in names}
    return {name: dig(item, "metadata", "uid") for name, item in found.items()}


def issue(cluster: Cluster, account: str) -> str:
    answer = cluster.request(
        "POST",
        f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts/{account}/token",
        f"make a token for the ServiceAccount {NAMESPACE}/{account}",
        body={"spec": {"expirationSeconds": TOKEN_SECONDS}},
    )
    return str(answer["status"]["token"])
