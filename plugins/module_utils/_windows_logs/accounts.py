"""Each node's own ServiceAccounts. The Node owns them, so deleting it ends its access."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from .._core.objects import UNRENDERED, Kind, Object, Ref, dig
from .._core.run import PLATFORM
from .._kube import manifests
from .._kube.client import Cluster
from .._kube.manifests import RBAC, manifest
from .._kube.permissions import Need, Permission
from .._kube.policies import Policy
from .._kube.stacks import BY_NAME

PURPOSE = "windows-logging"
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
_FITS_A_LABEL = re.compile(r"(?=.{1,63}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")


def namespace_in(stack: str) -> str:
    return BY_NAME[stack].namespace(PURPOSE)


def _prefix(stack: str) -> str:
    """Of the names outside that namespace. A node that moves has accounts in both stacks."""
    return "blindspot-windows" if stack == PLATFORM else namespace_in(stack)


def need_to_issue(stack: str) -> Need:
    return Need(Permission("create", "", "serviceaccounts/token", namespace_in(stack)))


def short_lives(stack: str) -> Policy:
    return Policy(
        f"{_prefix(stack)}-token-lifetime",
        namespace_in(stack),
        "serviceaccounts/token",
        ("CREATE",),
        "request.name.startsWith('reader-') || request.name.startsWith('writer-')",
        f"object.spec.expirationSeconds <= {TOKEN_SECONDS}",
        "A Windows node's token may last at most 30 days.",
    )


def short_name(node: str) -> str:
    """The node's own, unless that is too long for a label. A host without a Node may have any."""
    if _FITS_A_LABEL.fullmatch(node):
        return node
    return f"{re.sub('[^a-z0-9]', '-', node)[:50].strip('-')}-{hashlib.sha256(node.encode()).hexdigest()[:12]}".lstrip(
        "-"
    )


class Accounts(NamedTuple):
    namespace: str
    reader: str  # also renews both tokens
    writer: str = ""

    @classmethod
    def of(cls, node: str, rights: Collection[str], stack: str = PLATFORM) -> Accounts:
        name = short_name(node)
        return cls(namespace_in(stack), f"reader-{name}", f"writer-{name}" if WRITES_LOGS in rights else "")

    @property
    def names(self) -> list[str]:
        return [name for name in (self.reader, self.writer) if name]


def cluster_roles(rights: Collection[str]) -> list[Object]:
    named = ((name, _RULES[right]) for right, name in CLUSTER_ROLES.items() if right in rights)
    return [manifest(f"{RBAC}/v1", "ClusterRole", name, rules=[rule]) for name, rule in named]


def binding(name: str, right: str, account: Object) -> Object:
    role = {"apiGroup": RBAC, "kind": "ClusterRole", "name": CLUSTER_ROLES[right]}
    return manifest(f"{RBAC}/v1", "ClusterRoleBinding", name, roleRef=role, subjects=[account])


def objects(node: str, uid: str | None, rights: Collection[str], stack: str = PLATFORM) -> list[Object]:
    """`uid` is that of its Node, if it has one."""
    accounts, namespace = Accounts.of(node, rights, stack), namespace_in(stack)
    holders = {
        READS_PODS: (accounts.reader, accounts.reader),
        WRITES_LOGS: (accounts.writer, accounts.writer),
        WRITES_AUDIT: (f"audit-{accounts.writer}", accounts.writer),
    }
    renewal = manifests.rule("", "serviceaccounts/token", "create", accounts.names)
    items = [
        *(manifest("v1", SERVICE_ACCOUNT.name, name, namespace) for name in accounts.names),
        *manifests.grant(manifests.account(accounts.reader, namespace), accounts.reader, namespace, [renewal]),
        *(
            binding(f"{_prefix(stack)}-{name}", one, manifests.account(account, namespace))
            for one, (name, account) in holders.items()
            if one in rights
        ),
    ]
    marks: dict[str, Any] = {"labels": {NODE_LABEL: short_name(node)}, "annotations": {UNRENDERED: "true"}}
    marks.update({"ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": node, "uid": uid}]} if uid else {})
    return [{**item, "metadata": {**item["metadata"], **marks}} for item in items]


def uids(cluster: Cluster, namespace: str, names: Collection[str]) -> dict[str, str | None]:
    found = {name: cluster.get(Ref(SERVICE_ACCOUNT, namespace, name)) for name in names}
    return {name: dig(item, "metadata", "uid") for name, item in found.items()}


def issue(cluster: Cluster, namespace: str, account: str) -> str:
    answer = cluster.request(
        "POST",
        f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token",
        f"make a token for the ServiceAccount {namespace}/{account}",
        body={"spec": {"expirationSeconds": TOKEN_SECONDS}},
    )
    return str(answer["status"]["token"])
