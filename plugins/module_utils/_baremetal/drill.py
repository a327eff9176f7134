"""Proves the alert on a real cluster: swaps a disk in a host object that stands for no server.

No operator acts on that host. It is paused from the start, has no BMC, and is in a namespace of its own.
"""

from __future__ import annotations

import secrets
from typing import Callable

from .._core.errors import ClusterError
from .._core.objects import CONFIG_MAP, KEY_PREFIX, MANAGER, NAMESPACE, Object, Ref, labels_of
from .._kube import permissions, record, stacks
from .._kube.applier import Applier
from .._kube.client import poll
from .._kube.manifests import manifest
from .._lifecycle import report
from . import names, places
from .hardware import baseline, external_inspection

_NAMESPACE = Ref(NAMESPACE, "", "blindspot-acceptance-hardware")
_LABEL = KEY_PREFIX + "acceptance"


class Drill:
    def __init__(self, applier: Applier) -> None:
        self._applier, self._cluster = applier, applier.cluster
        self._installed = record.read(self._cluster, applier.role)
        stack = stacks.BY_NAME[self._installed.stack]
        self._prometheus, self._baselines = stack.prometheus(self._cluster), places.of_programs(stack)
        # A new name, so that an earlier run's alert cannot pass for this one's.
        self._host = Ref(names.HOST, _NAMESPACE.name, f"acceptance-{secrets.token_hex(4)}")

    def run(self) -> Object:
        if not self._installed.exists:
            return {"changed": False, "summary": report.skipped("not installed")}
        status = permissions.Permission("patch", names.HOST.group, "baremetalhosts/status", _NAMESPACE.name)
        self._applier.require(
            [
                *permissions.to(self._cluster, "get create delete", NAMESPACE),
                *permissions.to(self._cluster, "create", names.HOST, _NAMESPACE.name),
                *permissions.to(self._cluster, "get", CONFIG_MAP, self._baselines),
                permissions.Need(status),
                *self._prometheus.needs,
            ]
        )
        existing = self._cluster.get(_NAMESPACE)
        if existing and _LABEL not in labels_of(existing):
            raise ClusterError(f"{_NAMESPACE} exists and is not ours, so nothing was changed. Delete it.")
        if self._applier.check_mode:
            return {"changed": True, "summary": report.done(f"would swap a disk in a host object in {_NAMESPACE}")}
        self._clean()
        try:
            self._swap_a_disk()
        finally:
            self._clean()
        return {
            "changed": True,
            "summary": report.done(f"{names.CHANGED_ALERT} fired for a disk swapped in {self._host}"),
        }

    def _swap_a_disk(self) -> None:
        self._cluster.create(manifest("v1", "Namespace", _NAMESPACE.name, labels={_LABEL: "true"}))
        name, paused = self._host.name, {external_inspection.PAUSED: MANAGER}
        self._cluster.create(
            manifest(names.METAL3, names.HOST.name, name, _NAMESPACE.name, annotations=paused, spec={"online": False})
        )
        self._set_serial("BEFORE")
        self._await(self._has_baseline, f"the collector has stored no baseline for {self._host}")
        self._set_serial("AFTER")
        labels = f'host="{name}",component="disk",change="replaced",old=~".*BEFORE.*",new=~".*AFTER.*"'
        alert = f'ALERTS{{alertname="{names.CHANGED_ALERT}",alertstate="firing",host="{name}"}}'
        firing = f"{alert} and on (change_id) baremetal_hw_change_timestamp_seconds{{{labels}}}"
        self._await(lambda: self._prometheus.query(firing), f"{names.CHANGED_ALERT} does not fire for {self._host}")

    def _set_serial(self, serial: str) -> None:
        status = {
            "hardware": {"storage": [{"name": "/dev/sda", "serialNumber": serial, "sizeBytes": 1 << 30}]},
            # The schema requires the rest.
            "errorCount": 0,
            "errorMessage": "",
            "operationalStatus": "OK",
            "poweredOn": False,
            "provisioning": {"ID": "", "state": "unmanaged"},
        }
        self._cluster.request(
            "PATCH",
            self._cluster.require(names.HOST).path(self._host.namespace, self._host.name) + "/status",
            f"set the status of {self._host}",
            body={"status": status},
            headers={"Content-Type": "application/merge-patch+json"},
        )

    def _has_baseline(self) -> bool:
        key = baseline.key_of(self._host.namespace, self._host.name)
        shard = Ref(CONFIG_MAP, self._baselines, baseline.shard_of(key))
        try:
            stored = baseline.decode(self._cluster.get(shard)).get(key, "")
        except baseline.UnreadableError as error:
            raise ClusterError(f"{shard} {error}. Run blindspot.openshift.verify for the fix.") from None
        return "BEFORE" in stored

    def _await(self, condition: Callable[[], object], problem: str) -> None:
        timeout = self._applier.run.wait_timeout
        if not poll(f"waiting while {problem}", condition, timeout):
            raise ClusterError(f"After {timeout} s {problem}. Run blindspot.openshift.verify to find the broken hop.")

    def _clean(self) -> None:
        if _LABEL not in labels_of(self._cluster.get(_NAMESPACE)):
            return
        self._cluster.delete(_NAMESPACE)
        if not poll(
            f"waiting for {_NAMESPACE} to go",
            lambda: self._cluster.get(_NAMESPACE) is None,
            max(self._applier.run.wait_timeout, 60),
        ):
            raise ClusterError(f"{_NAMESPACE} is still terminating. See `oc describe namespace {_NAMESPACE.name}`.")
