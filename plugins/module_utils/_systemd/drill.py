"""Restarts a unit of our own on one node, waits for the count in Prometheus, and cleans up.

Its objects have a record of their own, so that the next test clears what a killed one left.
"""

from __future__ import annotations

from dataclasses import replace

from .._core.errors import ClusterError, InputError
from .._core.objects import Object, dig
from .._kube import record, stacks
from .._kube.applier import Applier
from .._kube.client import poll
from .._kube.program_code import Code
from .._kube.prometheus import Series
from .._lifecycle import report
from . import drill_objects as render
from . import series

PROGRAM = "_systemd.program.drill"
RECORD = "systemd_acceptance"
_COUNT = f'{series.RESTARTS}{{name=~".+{render.INSTANCE.replace(".", "[.]")}"}}'


class Drill:
    def __init__(self, applier: Applier, code: Code) -> None:
        self._installed = record.read(applier.cluster, "systemd_exporter")
        self._applier, self._code, stack = applier, code, stacks.BY_NAME[self._installed.stack]
        applier.run = replace(applier.run, stack=stack.name)
        self._prometheus, self._timeout = stack.prometheus(applier.cluster), applier.run.wait_timeout
        self._pod = render.pod_in(stack)

    def run(self) -> Object:
        state = self._installed.state
        if "units" not in state:
            return _skipped("not installed")
        if not render.unit_names(state["units"]):
            raise InputError(
                "The test's unit is an instance of a listed service, but systemd_exporter_units has no plain service "
                "name. Add one, such as kubelet, and run blindspot.openshift.systemd_exporter."
            )
        if self._applier.check_mode:
            return _skipped("check mode restarts no unit")
        self._applier.require(self._prometheus.needs)
        self._clean_up()
        self._await_absence()
        try:
            objects = render.objects(self._pod, state, self._code, self._timeout + 60)
            self._applier.converge(lambda _old: {}, lambda _state: objects)
            labels = self._await_count().labels
        finally:
            warnings = self._clean_up()
        self._await_absence()
        line = f"{labels['name']} was restarted once on {labels['instance']}, and the count arrived in Prometheus"
        return {"changed": True, "summary": report.done(line), "warnings": warnings}

    def _clean_up(self) -> list[str]:
        return self._applier.converge(lambda _old: None, lambda _state: []).warnings

    def _await_count(self) -> Series:
        def container() -> Object:
            statuses = dig(self._applier.cluster.get(self._pod), "status", "containerStatuses", default=[{}])
            return dict(statuses[0].get("state", {}))

        poll(
            "waiting for the restart to reach Prometheus",
            lambda: self._prometheus.query(f"{_COUNT} > 0") or "terminated" in container(),
            self._timeout,
        )
        found = self._prometheus.query(_COUNT)
        if [one.value for one in found] == [1]:
            return found[0]
        if found:
            raise ClusterError(f"The test restarted one unit once, but Prometheus has {found}.")
        status = container()
        if "running" in status:
            raise ClusterError(
                f"{self._pod} ran, but after {self._timeout} s its unit's restart is not in Prometheus. "
                "Run blindspot.openshift.verify to find the broken hop."
            )
        cause = dig(status, "terminated", "message") or dig(status, "waiting", "reason") or "it did not start"
        raise ClusterError(
            f"{self._pod} could not restart its unit: {cause.strip().splitlines()[-1]}. Remove that cause."
        )

    def _await_absence(self) -> None:
        if not poll(
            "waiting for an earlier test's series to go", lambda: not self._prometheus.query(_COUNT), self._timeout
        ):
            labels = next((one.labels for one in self._prometheus.query(_COUNT)), {})
            raise ClusterError(
                f"The test's unit {labels.get('name')} is still loaded on {labels.get('instance')}. "
                "Stop it with systemctl there, or wait until it ends by itself."
            )


def _skipped(reason: str) -> Object:
    return {"changed": False, "summary": report.skipped(reason)}
