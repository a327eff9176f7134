"""The two tokens that all nodes of releases 0.1.0 and 0.2.0 share. They stay until the last node has its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .._core.objects import SECRET, Object, Ref
from .._core.run import PLATFORM
from .._kube import manifests
from .._kube.manifests import manifest
from .._kube.reader import Reader
from . import accounts
from .accounts import READS_PODS, WRITES_LOGS

NAMESPACE = accounts.namespace_in(PLATFORM)
_ACCOUNTS = {READS_PODS: "windows-logging", WRITES_LOGS: "windows-logs-writer"}


def rights_in_use(entries: Iterable[Object]) -> Iterator[str]:
    for entry in entries:
        if "rights" not in entry:
            yield from [READS_PODS] if entry["given"].get("pod_metadata", True) else []
            yield from [WRITES_LOGS] if entry.get("writer") else []


def objects(facts: Reader, right: str) -> list[Object]:
    """Nothing once an admin has deleted the Secret, because making it again would bring back the same token."""
    account = _ACCOUNTS[right]
    secret = Ref(SECRET, NAMESPACE, f"{account}-token")
    if not facts.named(SECRET, secret.name, metadata_only=True, namespace=NAMESPACE):
        return []
    annotations, kind = {"kubernetes.io/service-account.name": account}, "kubernetes.io/service-account-token"
    return [
        manifest("v1", "ServiceAccount", account, NAMESPACE),
        manifest("v1", "Secret", secret.name, NAMESPACE, annotations=annotations, type=kind),
        accounts.binding(accounts.CLUSTER_ROLES[right], right, manifests.account(account, NAMESPACE)),
    ]
