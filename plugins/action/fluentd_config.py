"""See modules/fluentd_config.py."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from ..module_utils._core import certificates, options
from ..module_utils._core.errors import ClusterError, InputError
from ..module_utils._core.objects import Object, Ref
from ..module_utils._core.options import Option, Table
from ..module_utils._windows_logs import config, credentials, discover, pipeline
from ..module_utils._windows_logs.folder import synchronize
from ..module_utils._windows_logs.forwarder import values
from ..module_utils._windows_logs.forwarder.references import Get, References
from ..module_utils._windows_logs.forwarder.translation import ALL, Translation
from ..module_utils._windows_logs.routing import Routing
from ..plugin_utils._cluster_action import ClusterAction

_OWN = Table(
    "",
    options.text(
        "dest",
        "The folder on the controller that receives the files. A relative one starts at the playbook's.",
        required=True,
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
    credentials.FROM_SECRETS,
    credentials.INSTALLED,
)


class ActionModule(ClusterAction):
    needs_cluster = False
    tables = (pipeline.OPTIONS, _OWN)

    def work(self) -> dict[str, Any]:
        dest = Path(self._loader.get_basedir(), Path(self.given["dest"]).expanduser()).absolute()
        wanted, gathered = self._pipeline(str(dest))
        if wanted.store:
            credentials.check("", wanted.store, gathered)
        if wanted.api and wanted.api.ca_cert:
            certificates.expiries("api_ca_cert", wanted.api.ca_cert)
        files = {name: text for name, text in config.render(wanted).items() if name not in gathered.kept_files}
        changes = synchronize(dest, files, self.check_mode)
        result = {
            "changed": bool(changes),
            "dest": str(dest),
            "files": sorted(files),
            "secret_files": sorted(filter(config.is_secret, files)),
        }
        return {**result, "diff": [change.diff() for change in changes]} if self.show_diff else result

    @property
    def _is_rehearsal(self) -> bool:
        """The role renders also in check mode, before its tokens exist."""
        return self.check_mode or bool(self.task_vars.get("ansible_check_mode"))

    def _get(self, ref: Ref) -> Object | None:
        found: Object | None = self.once(list(ref), lambda: self.cluster.get(ref))
        return found

    def _pipeline(self, dest: str) -> tuple[pipeline.Pipeline, credentials.Gathered]:
        given = {name: value for name, value in {**self.given, **self.secrets}.items() if name in pipeline.READERS}
        places, get = self.given.get("from_secrets", {}), cache(self._get)
        gathered = credentials.gather("", given, self.given.get("credentials"), places, get)
        settings = {"config_dir": dest, **gathered.values}
        forwarded = self._forwarded("api_url" in settings, get)
        if "api_token" in places and "api_token" not in settings:
            if not self._is_rehearsal:
                raise ClusterError(
                    f"The Secret {places['api_token']} is empty, so records would lack their pod's labels. "
                    "Check `oc get clusteroperator kube-controller-manager`, and run again."
                )
            settings = {name: value for name, value in settings.items() if not name.startswith("api_")}
        return pipeline.read_pipeline("", settings, forwarded), gathered

    def _forwarded(self, asks_api: bool, get: Get) -> Routing | None:
        spec, title, namespace = self.given.get("forwarder", values.NONE), "forwarder", ""
        if spec == values.NONE:
            return None
        if spec == values.AUTO:
            raise InputError("forwarder cannot be auto here. Give what log_outputs_info returns.")
        if isinstance(spec, str):
            title, namespace = f"ClusterLogForwarder {spec}", spec.partition("/")[0]
            spec = discover.ready_forwarder(self.ask("forwarders", discover.forwarders), spec)["spec"]
        translation = Translation(title, spec, self.given.get("outputs") or [ALL], asks_api)
        secrets = credentials.inline_secrets(self.secrets, self.given.get("credentials"))
        uses_proxy = bool(self.given.get("cluster_proxy"))
        routing = translation.routing(
            References(get, namespace, secrets, uses_cluster_proxy=uses_proxy, awaits_token=self._is_rehearsal)
        )
        if not self.in_our_role:  # there, log_outputs_info has given them
            self.warnings += translation.warnings
        return routing
