"""See modules/fluentd_config.py."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ..module_utils._core import inputs, options
from ..module_utils._core.errors import InputError
from ..module_utils._core.objects import CONFIG_MAP, Object, Ref, dig
from ..module_utils._core.options import Option, Table
from ..module_utils._windows.jobs import Job
from ..module_utils._windows_logs import bundle, config, credentials, discover, pipeline_options, readers
from ..module_utils._windows_logs.accounts import READS_PODS, Accounts
from ..module_utils._windows_logs.destinations import Destinations
from ..module_utils._windows_logs.folder import synchronize
from ..module_utils._windows_logs.forwarder import values
from ..module_utils._windows_logs.forwarder.references import Get, References
from ..module_utils._windows_logs.forwarder.translation import ALL, Translation
from ..module_utils._windows_logs.pipeline import KubernetesApi, Pipeline, reads_audit
from ..module_utils._windows_logs.routing import Routing
from ..plugin_utils import _scratch
from ..plugin_utils._job_action import JobAction

_API_CA = Ref(CONFIG_MAP, "openshift-config", "kube-root-ca.crt")  # every namespace has it
_OWN = Table(
    "",
    options.text(
        "dest",
        "The folder on the controller that receives the files. A relative one starts at the playbook's. With a `job`, "
        "the default is a private one that goes when the run ends.",
    ),
    Option(
        "forwarder",
        "raw",
        values.forwarder,
        "A ClusterLogForwarder's `spec`, or the `NAMESPACE/NAME` of one in the cluster. It can replace `es_host`.",
    ),
    options.listing("outputs", "The names of the forwarder's outputs to follow. Without it, all of them."),
    values.SECRETS,
    options.flag("cluster_proxy", "Whether the forwarder's outputs use the cluster's proxy, as on Linux nodes.", False),
    options.text(
        "writer_token",
        "Without a `job`, the token for the outputs that log in as a ServiceAccount, as a LokiStack's does.",
        readers.token,
        secret=True,
    ),
    credentials.FROM_SECRETS,
    credentials.INSTALLED,
)


class ActionModule(JobAction):
    tables = (pipeline_options.OPTIONS, _OWN)

    def work(self) -> dict[str, Any]:
        if self.job and (self.is_held_back or not self.sealed.logs or not self.sealed.logs.described):
            return {"skipped": True, "msg": "There is nothing to render for this host."}
        inputs.require("", self.given, () if self.job else ("dest", "hostname"))
        is_passing = "dest" not in self.given  # so it is no change, and check mode needs it too
        dest = Path(
            self._loader.get_basedir(), Path(self.given.get("dest") or _scratch.path("config", self.host)).expanduser()
        ).absolute()
        get = cache(self._get)
        wanted, kept_files = self._of_job(self.job, str(dest), get) if self.job else self._of_options(str(dest), get)
        files = {name: text for name, text in config.render(wanted).items() if name not in kept_files}
        for_node = {bundle.FILE: bundle.text_of(wanted, files, wanted.credential_files - files.keys())}
        changes = synchronize(dest, {**files, **for_node}, self.check_mode and not is_passing)
        result = {"dest": str(dest), "files": sorted(files), "secret_files": sorted(filter(config.is_secret, files))}
        diff = {"diff": [change.diff() for change in changes if change.path in files or not change.after]}
        return result if is_passing else {**result, "changed": bool(changes), **(diff if self.show_diff else {})}

    def _get(self, ref: Ref) -> Object | None:
        return self.once(list(ref), lambda: self.cluster.get(ref))

    def _of_job(self, job: Job, dest: str, get: Get) -> tuple[Pipeline, list[str]]:
        found: Destinations = self.sealed.logs
        own = {
            **{name: value for name, value in job.given.items() if name in pipeline_options.SOURCES.options},
            **{name: job.facts[name] for name in ("runtime", "metrics_port") if job.facts[name]},
            "hostname": job.node,
            "node_ip": job.ip,
            "cluster_id": self.access.identity.id,
            "config_dir": dest,
        }
        api, rights = None, job.facts["rights"]
        if rights:
            ca_cert = dig(get(_API_CA), "data", "ca.crt")
            api = KubernetesApi(
                job.facts["api_url"], None, ca_cert, Accounts.of(job.node, rights, job.stack), READS_PODS in rights
            )
        wanted = pipeline_options.pipeline_of(own, found.store, found.forwarded)
        return replace(wanted, api=api, protects_metrics=True), list(found.kept_files)

    def _of_options(self, dest: str, get: Get) -> tuple[Pipeline, list[str]]:
        given = {"config_dir": dest, **self.only(pipeline_options.OPTIONS), **self.secrets}
        listed, places = self.given.get("credentials"), self.given.get("from_secrets", {})
        gathered = credentials.gather("", given, listed, places, get)
        forwarded = self._forwarded("api_url" in given, get)
        if not forwarded:
            inputs.require("", gathered.values, ("es_host",), " without forwarder")
        store = credentials.store_of("", gathered) if "es_host" in gathered.values else None
        return pipeline_options.pipeline_of(gathered.values, store, forwarded or Routing()), gathered.kept_files

    def _forwarded(self, asks_api: bool, get: Get) -> Routing | None:
        spec, title, namespace = self.given.get("forwarder", values.NONE), "forwarder", ""
        if spec == values.NONE:
            return None
        if spec == values.AUTO:
            raise InputError("forwarder cannot be auto here. Give what log_outputs_info returns.")
        if isinstance(spec, str):
            title, namespace = f"ClusterLogForwarder {spec}", spec.partition("/")[0]
            spec = discover.ready_forwarder(self.ask("forwarders", discover.forwarders), spec)["spec"]
        translation = Translation(title, spec, self.given.get("outputs") or [ALL], asks_api, reads_audit(self.given))
        secrets = credentials.inline_secrets(self.secrets, self.given.get("credentials"))
        uses_proxy = bool(self.given.get("cluster_proxy"))
        token = self.secrets.get("writer_token", "")
        routing = translation.routing(
            References(get, namespace, secrets, uses_cluster_proxy=uses_proxy, writer_token=token)
        )
        if writers := [output.name for output in routing.outputs if output.is_writer]:
            raise InputError(
                f"The output {writers[0]} logs in with a ServiceAccount's token. Set job to what windows_logging_plan "
                "has returned, so that the node gets an account of its own, or set writer_token."
            )
        self.warnings += translation.warnings
        return routing
