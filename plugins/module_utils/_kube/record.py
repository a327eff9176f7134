"""What a role has installed, kept in the cluster as the parent of a Kubernetes ApplySet."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass, field, replace
from functools import partial

from .._core.errors import ClusterError
from .._core.objects import CONFIG_MAP, KEY_PREFIX, MANAGER, Kind, Object, Ref, annotations_of
from .._core.roles import ROLES
from .._core.run import EXTERNAL, PLATFORM, USER_WORKLOAD
from . import home, limits
from .client import Cluster, concurrently
from .reader import Reader

FORMAT = 2  # the newest. It is used only for a state that does not fit into format 1.
HOMES = {PLATFORM: home.OF_PLATFORM, USER_WORKLOAD: home.OURS}  # so its place tells a role's stack
PART_OF = "applyset.kubernetes.io/part-of"
OBJECTS = KEY_PREFIX + "objects"  # an annotation, so that a GitOps tool's first apply changes no field of ours
_KEY, _PACKED_KEY = "record.json", "state.json.gz"
_KINDS = "applyset.kubernetes.io/contains-group-kinds"
_NAMESPACES = "applyset.kubernetes.io/additional-namespaces"


def reference(role: str, stack: str = PLATFORM) -> Ref:
    return Ref(CONFIG_MAP, HOMES[stack], "blindspot-" + role.replace("_", "-"))


def applyset_id(role: str) -> str:
    """The same in both stacks, so that a move is an ordinary change of a role's objects."""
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
    is_external: bool = False  # a GitOps tool applies the objects
    stack: str = PLATFORM
    replaces: Ref | None = None  # the earlier one that an interrupted move has left in the other stack

    def __post_init__(self) -> None:
        if self.stack == USER_WORKLOAD:  # rules may lie beside the record, whose annotation leaves that namespace out
            object.__setattr__(self, "namespaces", self.namespaces | {self.ref.namespace})

    @property
    def ref(self) -> Ref:
        return reference(self.role, self.stack)

    @property
    def exists(self) -> bool:
        return self.resource_version is not None

    @property
    def text(self) -> str:
        return json.dumps(self._content, indent=1, sort_keys=True) + "\n"

    @property
    def _content(self) -> Object:
        return {"format": 1, "release": self.release, "state": self.state}

    def _data(self) -> Object:
        """The most readable form that fits. Release 0.1.0 reads the first two."""
        tight = partial(json.dumps, separators=(",", ":"), sort_keys=True)
        if len(unspaced := tight(self._content)) <= limits.DATA:
            text = self.text
            return {"data": {_KEY: text if len(text) <= limits.DATA else unspaced}}
        packed = base64.b64encode(gzip.compress(tight(self.state).encode(), mtime=0)).decode()
        return {"data": {_KEY: tight({"format": 2, "release": self.release})}, "binaryData": {_PACKED_KEY: packed}}

    def manifest(self) -> Object:
        ref = self.ref
        metadata = {
            "name": ref.name,
            "namespace": ref.namespace,
            "labels": {"applyset.kubernetes.io/id": applyset_id(self.role)},
            "annotations": {
                "applyset.kubernetes.io/tooling": f"{MANAGER}/v{self.release}",
                _KINDS: ",".join(sorted(map(str, self.kinds))),
                _NAMESPACES: ",".join(sorted(self.namespaces - {ref.namespace})),
                **({OBJECTS: EXTERNAL} if self.is_external else {}),
            },
        }
        return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, **self._data()}


def read(cluster: Cluster, role: str) -> Record:
    found = {stack: item for stack in HOMES if (item := cluster.get(reference(role, stack)))}
    if not found:
        return Record(role)
    *earlier, stack = sorted(found, key=lambda stack: found[stack]["metadata"].get("creationTimestamp", ""))
    return replace(_parsed(role, stack, found[stack]), replaces=reference(role, earlier[0]) if earlier else None)


def others(reader: Reader, role: str = "") -> list[Record]:
    """The records of all installed roles but this one."""

    def read_all() -> list[Record]:
        return concurrently(partial(read, reader.cluster), [other for other in ROLES if other != role])

    found = reader.once(("other records", role), lambda: reader.attempt(read_all, "get", CONFIG_MAP))
    return [one for one in found or () if one.exists]


def usual_stack(reader: Reader, role: str = "") -> str:
    """For a role that has no record, and was given none."""
    return USER_WORKLOAD if any(other.stack == USER_WORKLOAD for other in others(reader, role)) else PLATFORM


def _parsed(role: str, stack: str, item: Object) -> Record:
    ref = reference(role, stack)
    try:
        content = json.loads(item["data"][_KEY])
        if content["format"] > FORMAT:
            raise ClusterError(
                f"{ref} has format {content['format']}, and this release reads only up to {FORMAT}. "
                f"Nothing was changed. Use release {content.get('release')} or a newer one."
            )
        if content["format"] == 2:
            content["state"] = json.loads(gzip.decompress(base64.b64decode(item["binaryData"][_PACKED_KEY])))
        return Record(
            role,
            str(content["release"]),
            dict(content["state"]),
            frozenset(map(Kind.parse, filter(None, annotations_of(item)[_KINDS].split(",")))),
            frozenset(filter(None, annotations_of(item).get(_NAMESPACES, "").split(","))),
            item["metadata"]["resourceVersion"],
            annotations_of(item).get(OBJECTS) == EXTERNAL,
            stack,
        )
    except (KeyError, TypeError, ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ClusterError(
            f"{ref}, the record of what is installed, is damaged ({type(error).__name__}: {error}). Nothing was "
            "changed. Restore it from a backup, or delete it and run install with the whole inventory."
        ) from None


def write(cluster: Cluster, record: Record) -> Record:
    """Store a record. Fails with status 409 if anyone has written since it was read."""
    ref, item = record.ref, record.manifest()
    if record.exists:
        item["metadata"]["resourceVersion"] = record.resource_version
        path = cluster.require(CONFIG_MAP).path(ref.namespace, ref.name)
        stored = cluster.request("PUT", path, f"update {ref}", query={"fieldManager": MANAGER}, body=item)
    else:
        stored = home.create(cluster, item)  # unlike an apply, this fails if another admin was first
    return replace(record, resource_version=stored["metadata"]["resourceVersion"])
