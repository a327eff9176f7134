"""A lock in the cluster, for work that two controllers must not do at once."""

from __future__ import annotations

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .._core.errors import ClusterError
from .._core.objects import Ref
from .client import ApiError, Cluster, poll
from .manifests import manifest
from .record import NAMESPACE

_RENEWAL, _EXPIRY = 10, 45  # seconds


@contextmanager
def held(cluster: Cluster, name: str, timeout: int) -> Iterator[None]:
    """One that a killed run has left expires once we have seen it unchanged for a while, whatever the clocks say."""
    holder = uuid.uuid4().hex
    lease = manifest("coordination.k8s.io/v1", "Lease", name, NAMESPACE, spec={"holderIdentity": holder})
    ref, first_seen = Ref.of(lease), dict[str, float]()

    def taken() -> bool:
        try:
            if (present := cluster.get(ref)) is None:
                return bool(cluster.create(lease))
            version = present["metadata"]["resourceVersion"]
            if time.monotonic() - first_seen.setdefault(version, time.monotonic()) > _EXPIRY:
                cluster.delete(ref, version)
            return bool(present["spec"]["holderIdentity"] == holder)
        except ApiError as error:
            if error.status != 409:
                raise
            return False

    if not poll(f"waiting for another run to give up {ref}", taken, timeout + _EXPIRY):
        raise ClusterError(f"Another run has held {ref} for {timeout} s. Run again when it has ended.")
    done = threading.Event()

    def renew() -> None:
        while not done.wait(_RENEWAL):
            with suppress(ClusterError):
                cluster.patch(ref, {"spec": {"renewTime": time.strftime("%Y-%m-%dT%H:%M:%S.000000Z", time.gmtime())}})

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        cluster.delete(ref)
