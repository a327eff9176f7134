"""A lock in the cluster, for work that two controllers must not do at once."""

from __future__ import annotations

import copy
import re
import threading
import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress

from .._core.errors import ClusterError
from .._core.objects import NAMESPACE, Kind, Object, Ref, dig, digest_of
from .._core.run import PLATFORM
from . import home, permissions, record
from .client import ApiError, Cluster, poll
from .manifests import manifest
from .permissions import Need

KIND = Kind("coordination.k8s.io", "Lease")
_RENEWAL, _EXPIRY = 5, 30  # seconds
_NAME = re.compile(r"(?=.{1,200}$)[a-z0-9]+([.-]+[a-z0-9]+)*")


def of_node(node: str) -> str:
    """Both Windows roles take the same one. A host that has no Node may have a name that no object can have."""
    return f"blindspot-{node if _NAME.fullmatch(node) else digest_of(node)[:16]}"


def of_role(role: str) -> str:
    return f"blindspot.{role.replace('_', '-')}"


def needs(cluster: Cluster, stack: str) -> list[Need]:
    own = permissions.to(cluster, "get create", NAMESPACE) if record.HOMES[stack] == home.OURS else []
    return [*permissions.to(cluster, "get create patch delete", KIND, record.HOMES[stack]), *own]


class Lease:
    """One that a killed run has left expires once we have seen it unchanged for a while, whatever the clocks say."""

    def __init__(self, cluster: Cluster, name: str, stack: str = PLATFORM) -> None:
        self._cluster, self.ref = cluster, Ref(KIND, record.HOMES[stack], name)
        self._holder = uuid.uuid4().hex
        self._first_seen: dict[str, float] = {}  # by resourceVersion
        self._renewed = 0.0  # by the wall clock, which also counts the time that a laptop sleeps
        self._writing = threading.Lock()

    def try_to_take(self) -> bool:
        present = self._cluster.get(self.ref)
        if present and not self._is_ours(present):
            version = present["metadata"]["resourceVersion"]
            if time.monotonic() - self._first_seen.setdefault(version, time.monotonic()) <= _EXPIRY:
                return False
        return self._write(present)

    def renew(self) -> bool:
        with self._writing:
            while self._is_ours(present := self._cluster.get(self.ref)):
                if self._write(present):
                    return True
        return False

    def confirm(self) -> None:
        """For before each change: a run that has stood still for too long may have lost the Lease."""
        if abs(time.time() - self._renewed) > _EXPIRY / 2 and not self.renew():
            raise ClusterError(
                f"This run stood still for so long that another one took over {self.ref}, so it has stopped. "
                "Run it again."
            )

    def release(self) -> None:
        with self._writing:
            if (present := self._cluster.get(self.ref)) and self._is_ours(present):
                with _unless_outrun():
                    self._cluster.delete(self.ref, present["metadata"]["resourceVersion"])

    def _is_ours(self, present: Object | None) -> bool:
        return bool(dig(present, "spec", "holderIdentity") == self._holder)

    def _write(self, present: Object | None) -> bool:
        """False if someone else has written it since `present` was read."""
        now = time.time()
        stamp = f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(now))}.{int(now % 1 * 1e6):06}Z"
        spec = {"holderIdentity": self._holder, "leaseDurationSeconds": _EXPIRY, "renewTime": stamp}
        with _unless_outrun():
            if present:
                version = {"resourceVersion": present["metadata"]["resourceVersion"]}
                self._cluster.patch(self.ref, {"metadata": version, "spec": spec})
            else:
                item = manifest(f"{KIND.group}/v1", KIND.name, self.ref.name, self.ref.namespace, spec=spec)
                home.create(self._cluster, item)
            self._renewed = now
            return True
        return False


@contextmanager
def _unless_outrun() -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.status not in (404, 409):
            raise


@contextmanager
def held(cluster: Cluster, name: str, timeout: int, stacks: Collection[str] = (PLATFORM,)) -> Iterator[Lease]:
    """Meanwhile, each write through `cluster` first confirms that the Lease is still ours.

    A run that moves between the stacks holds it in both.
    """
    with ExitStack() as leases:
        yield [leases.enter_context(_held(cluster, name, timeout, stack)) for stack in sorted({*stacks})][-1]


@contextmanager
def _held(cluster: Cluster, name: str, timeout: int, stack: str) -> Iterator[Lease]:
    lease, done = Lease(copy.copy(cluster), name, stack), threading.Event()
    if not poll(f"waiting for another run to give up {lease.ref}", lease.try_to_take, timeout + _EXPIRY):
        raise ClusterError(f"Another run has held {lease.ref} for {timeout} s. Run again when it has ended.")

    def keep() -> None:
        while not done.wait(_RENEWAL):
            with suppress(ClusterError):  # `confirm` stops the work if this goes on failing
                lease.renew()

    threading.Thread(target=keep, daemon=True).start()
    unguarded, cluster.before_write = cluster.before_write, lease.confirm
    try:
        yield lease
    finally:
        cluster.before_write = unguarded
        done.set()
        with suppress(ClusterError):  # it expires by itself, and an error here would hide the work's own
            lease.release()
