"""What a role has installed, kept in the cluster as the parent of a Kubernetes ApplySet."""

from __future__ import annotations

import base64
import hashlib
import json
from dataclasses import dataclass, field, replace

from .._core.errors import ClusterError
from .._core.objects import CONFIG_MAP, MANAGER, Kind, Object, Ref, annotations_of
from .client import Cluster

FORMAT = 1
NAMESPACE = "openshift-config"
PART_OF = "applyset.kubernetes.io/part-of"
_KEY = "record.json"
_KINDS = "applyset.kubernetes.io/contains-group-kinds"
_NAMESPACES = "applyset.kubernetes.io/additional-namespaces"


def reference(role: str) -> Ref:
    return Ref(CONFIG_MAP, NAMESPACE, "blindspot-" + role.replace("_", "-"))


def applyset_id(role: str) -> str:
    ref = reference(role)
    digest = hashlib.sha256(f"{ref.name}.{ref.namespace}.{ref.kind.name}.{ref.kind.group}".encode()).digest()
    return f"applyset-{base64.urlsafe_b64encode(digest).decode().rstrip('=')}-v1"


@dataclass(frozen=True)
class Record:
    role: str
    release: str = ""
    state: Object = field(default_factory=dict)
    kinds: frozenset[Kind] = frozenset()
    namespaces: frozenset[str] = frozenset()
    resource_version: str | None = field(default=None, compare=False)

    @property
    def exists(self) -> bool:
        return self.resource_version is not None

    @property
    def text(self) -> str:
        content = {"format": FORMAT, "release": self.release, "state": self.state}
        return json.dumps(content, indent=1, sort_keys=True) + "\n"


def read(cluster: Cluster, role: str) -> Record:
    ref = reference(role)
    item = cluster.get(ref)
    if item is None:
        return Record(role)
    try:
        content = json.loads(item["data"][_KEY])
        if content["format"] > FORMAT:
            raise ClusterError(
                f"{ref} has format {content['format']}, and this release reads only up to {FORMAT}. "
                f"Nothing was changed. Use release {content.get('release')} or a newer one."
            )
        return Record(
            role,
            str(content["release"]),
            dict(content["state"]),
            frozenset(map(Kind.parse, filter(None, annotations_of(item)[_KINDS].split(",")))),
            frozenset(filter(None, annotations_of(item).get(_NAMESPACES, "").split(","))),
            item["metadata"]["resourceVersion"],
        )
    except (KeyError, TypeError, ValueError) as error:
        raise ClusterError(
            f"{ref}, the record of what is installed, is damaged ({type(error).__name__}: {error}). Nothing was "
            "changed. Restore it from a backup, or delete it and run install with the whole inventory."
        ) from None


def write(cluster: Cluster, record: Record) -> Record:
    """Store a record. Fails with status 409 if anyone has written since it was read."""
    ref = reference(record.role)
    metadata: Object = {
        "name": ref.name,
        "namespace": ref.namespace,
        "labels": {"applyset.kubernetes.io/id": applyset_id(record.role)},
        "annotations": {
            "applyset.kubernetes.io/tooling": f"{MANAGER}/v{record.release}",
            _KINDS: ",".join(sorted(map(str, record.kinds))),
            _NAMESPACES: ",".join(sorted(record.namespaces - {NAMESPACE})),
        },
    }
    item = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {_KEY: record.text}}
    if record.exists:
        metadata["resourceVersion"] = record.resource_version
        path = cluster.require(CONFIG_MAP).path(ref.namespace, ref.name)
        stored = cluster.request("PUT", path, f"update {ref}", query={"fieldManager": MANAGER}, body=item)
    else:
        stored = cluster.create(item)  # unlike an apply, this fails if another admin was first
    return replace(record, resource_version=stored["metadata"]["resourceVersion"])
