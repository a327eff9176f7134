"""See modules/windows_logging_node.py."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from typing import Any

from ..module_utils._core import health
from ..module_utils._core.errors import InputError, NodeError
from ..module_utils._kube.client import poll
from ..module_utils._windows import jobs
from ..module_utils._windows.installer import Installer
from ..module_utils._windows.jobs import Job
from ..module_utils._windows.remote import Remote
from ..module_utils._windows.state import Observation
from ..module_utils._windows_logs import pipeline
from ..module_utils._windows_logs import settings as windows_logging
from ..module_utils._windows_logs.docker import LogDriver
from ..module_utils._windows_logs.log_settings import LogSettings
from ..module_utils._windows_logs.objects import TOKEN
from ..module_utils._windows_logs.service import Fluentd
from ..module_utils._windows_logs.store_probe import OutOfReachError, StoreProbe
from ..plugin_utils._windows.node_action import NodeAction

_ACCEPTANCE_FOLDER = r"C:\var\log\blindspot-acceptance"
_CLUSTER_IP_HINT = (
    ". Windows hosts often cannot reach a ClusterIP: give the Service an external address that passes TLS through, "
    "and set windows_logging_es_host"
)
_NO_CA_HINT = (
    ". If no public CA has signed the store's certificate, set windows_logging_es_ca_cert; for the cluster's own "
    f"store, set windows_logging_es_server_name: {pipeline.SERVICE_NAME}"
)


class ActionModule(NodeAction):
    role = windows_logging.ROLE
    readers = windows_logging.READERS

    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        step, job = args.get("step", "job"), Job(**args["job"])
        if step == "job":
            return super().work(args)
        if step == "acceptance":
            line = (
                self._accept(job, args["run"]["wait_timeout"])
                if job.action == jobs.VERIFY
                else f"skipped: {job.reason}"
            )
            return {"summary": {"lines": [f"{job.host}: {line}"], "query": ""}}
        # Out of reach is no failure here: the node's own delivery decides.
        return {"store": self._check_store(job) if job.action == jobs.INSTALL else "not needed"}

    def _settings(self, job: Job) -> LogSettings:
        return LogSettings(job, self.settings_of(job), lambda: self.cluster)

    def _probe(self, job: Job) -> StoreProbe:
        settings = self._settings(job)
        store = settings.store
        if settings.kept_files:
            raise OutOfReachError("only the node has the credentials")
        return StoreProbe(
            store, self.downloader.scratch, self.cluster if job.facts["store"].get("cluster_only") else None
        )

    def _check_store(self, job: Job) -> str:
        try:
            return self._probe(job).check()
        except OutOfReachError as error:
            return f"not checked from the controller: {error}"

    def _accept(self, job: Job, timeout: int) -> str:
        if self._task.check_mode:
            return "would write a log line, and look for it in the store"
        remote, word = Remote(self, timeout), f"acceptance{uuid.uuid4().hex}"
        try:
            probe = self._probe(job)
            remote.files({rf"{_ACCEPTANCE_FOLDER}\{word}.log": f"blindspot.openshift {word}\r\n".encode()})
            found = poll(lambda: probe.count(word), timeout)
        except OutOfReachError as error:
            raise NodeError(f"Cannot search the store from here: {error}. Give a login that may read.") from None
        finally:
            remote.files(remove=[_ACCEPTANCE_FOLDER])
        if found != 1:
            raise NodeError(
                f"The store has {found} copies of the line written on {job.host}. Run blindspot.openshift.verify."
            )
        return f"a log line arrived in the store: {word}"

    def program(self, job: Job, given: dict[str, Any]) -> Fluentd:
        self._log_settings = settings = self._settings(job)
        store, hint = job.facts.get("store", {}), ""
        if store.get("cluster_only"):
            hint = _CLUSTER_IP_HINT
        elif "es_client_cert" in job.secrets and "es_ca_cert" not in {*job.secrets, *store.get("keys", ())}:
            hint = _NO_CA_HINT
        return Fluentd(given, self.downloader, settings.pipeline, settings.kept_files, hint)

    def _log_driver(self, installer: Installer, seen: Observation, job: Job) -> LogDriver:
        wanted = job.facts.get("runtime") == "docker"
        return LogDriver(self.remote, installer.program, seen, wanted, job.facts.get("docker_version", ""))

    def converge(self, installer: Installer, seen: Observation, job: Job) -> None:
        driver = self._log_driver(installer, seen, job)
        # Never from the record: one request does not cover later runs.
        restart = self.given(self.role, self.readers).public.get("restart_docker", False)
        if job.action == jobs.INSTALL:
            installer.ensure(seen)
            if job.facts["api_url"] and not self._log_settings.api and not self._task.check_mode:
                installer.warnings.append(f"{TOKEN} has no token, so records lack pod labels. Run again later.")
        driver.converge(restart, bool(self._task.check_mode))
        if job.action == jobs.REMOVE:
            installer.remove(seen)
        installer.changes += driver.changes
        installer.warnings += driver.warnings

    def hops(self, installer: Installer, seen: Observation, job: Job) -> Iterator[health.Hop]:
        yield from self._log_driver(installer, seen, job).hops()
        yield from installer.hops(seen)
        try:
            yield health.Hop("store", health.OK, self._check_store(job))
        except InputError as error:
            cause, _, fix = str(error).partition(". ")
            yield health.check("store", cause, fix or health.RERUN)
