"""With baremetal_hw_update_hosts: hands the live hardware to the operator, for the host's status."""

from __future__ import annotations

import logging
import time
from collections.abc import Mapping, Sequence

from ..._core.objects import Object, dig
from ..._pod.kube import Api, ApiError
from .. import names
from ..hardware import external_inspection, inventory, record
from ..hardware.external_inspection import Undo
from ..hardware.inventory import Reading
from .sources import Server
from .store import MERGE_PATCH

_PATH = f"/apis/{names.METAL3}/namespaces/{names.NAMESPACE}"
_PAUSE = 10  # between two attempts on one host
_PAUSE_AFTER_REFUSAL = 60
_HOSTS_AT_ONCE = 20
log = logging.getLogger(__name__)


def _is_wanted(server: Server) -> bool:
    return server.namespace == names.NAMESPACE and server.host.is_settled and server.live is not None


def _is_current(server: Server, or_on_its_way: bool) -> bool:
    host, undo = server.host, server.host.undo
    if not server.live or undo.live != server.live.digest or not host.is_disabled:
        return False
    copies = [server.data] if or_on_its_way and host.has_details else [server.data, host.status]
    is_there = any(copies) or (or_on_its_way and host.has_details)
    return is_there and all(copy.digest == undo.written[-1] for copy in copies if copy)


def is_pending(server: Server) -> bool:
    """Whether the host's record should hold the live hardware, and does not yet."""
    return _is_wanted(server) and not _is_current(server, or_on_its_way=False)


class Updater:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._not_before: dict[str, float] = {}
        self._written: dict[str, str] = {}

    def ours(self, key: str) -> tuple[str, ...]:
        """The watch may bring our HardwareData before it brings the host's note that this is ours."""
        return (self._written[key],) if key in self._written else ()

    def update(self, servers: Mapping[str, Server]) -> None:
        now = time.monotonic()
        self._not_before = {key: moment for key, moment in self._not_before.items() if moment > now}
        due = [
            key
            for key, server in servers.items()
            if key not in self._not_before
            and (not _is_current(server, or_on_its_way=True) if _is_wanted(server) else server.host.undo.disabled)
        ]
        for key in due[:_HOSTS_AT_ONCE]:
            self._not_before[key] = now + _PAUSE
            try:
                self._update(key, servers[key])
            except (ApiError, ValueError) as error:
                log.warning("Cannot update the host %s: %s", key, error)
                status = getattr(error, "status", None)
                if status in (0, 429):
                    return
                if status != 409:
                    self._not_before[key] = now + _PAUSE_AFTER_REFUSAL

    def _update(self, key: str, server: Server) -> None:
        path = f"{_PATH}/baremetalhosts/{server.name}"
        host = self._api.call("GET", path)
        if server.live and external_inspection.is_settled(host):
            self._write(key, path, host, server.live, server.node_addresses)
        elif (undo := Undo.of(host)) and undo.disabled:
            self._patch(path, external_inspection.give_back(host, undo))
            log.info("Restored the inspection setting of %s", key)

    def _write(self, key: str, path: str, host: Object, live: Reading, node_addresses: Sequence[str]) -> None:
        data_path = f"{_PATH}/hardwaredata/{host['metadata']['name']}"
        try:
            data = self._api.call("GET", data_path)
        except ApiError as error:
            if error.status != 404:
                raise
            data = {}
        earlier = dig(data, "spec", "hardware")
        hardware = record.updated(earlier or dig(host, "status", "hardware", default={}), live.unpack(), node_addresses)
        self._written[key] = inventory.digest(hardware)
        host = self._patch(path, external_inspection.take(host, earlier, hardware, live.digest))
        if earlier:  # it wins over the annotation
            spec = {"hardware": external_inspection.replacement(earlier, hardware)}
            self._patch(data_path, {"metadata": {"resourceVersion": data["metadata"]["resourceVersion"]}, "spec": spec})
        # Last, and also beside a HardwareData: the operator does not watch those, and older ones do not read them.
        host = self._api.call("GET", path)
        if external_inspection.is_settled(host) and external_inspection.is_disabled(host):
            details = {external_inspection.DETAILS: inventory.compact(hardware)}
            self._patch(path, external_inspection.annotate(host, details))
            log.info("Handed the live hardware of %s to the operator", key)

    def _patch(self, path: str, patch: Object) -> Object:
        return self._api.call("PATCH", path, patch, content_type=MERGE_PATCH)
