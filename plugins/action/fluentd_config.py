"""See modules/fluentd_config.py."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..module_utils._core import certificates, options
from ..module_utils._core.options import Table
from ..module_utils._windows_logs import config, credentials, pipeline
from ..module_utils._windows_logs.folder import synchronize
from ..plugin_utils._cluster_action import ClusterAction

_OWN = Table(
    "",
    options.text(
        "dest",
        "The folder on the controller that receives the files. A relative one starts at the playbook's.",
        required=True,
    ),
    credentials.FROM_SECRETS,
    credentials.INSTALLED,
)


class ActionModule(ClusterAction):
    needs_cluster = False
    tables = (pipeline.OPTIONS, _OWN)

    def work(self) -> dict[str, Any]:
        dest = Path(self._loader.get_basedir(), Path(self.given["dest"]).expanduser()).absolute()
        given, places = {**self.only(pipeline.OPTIONS), **self.secrets}, self.given.get("from_secrets", {})
        gathered = credentials.gather(
            "", given, self.given.get("credentials"), places, lambda ref: self.cluster.get(ref)
        )
        values = {"config_dir": str(dest), **gathered.values}
        if "api_token" in places and "api_token" not in values:
            values = {name: value for name, value in values.items() if not name.startswith("api_")}
            if not self.task_vars.get("ansible_check_mode"):
                self.warnings.append(
                    f"The Secret {places['api_token']} is empty, so records lack pod labels. Run again later."
                )
        wanted = pipeline.read_pipeline("", values)
        credentials.check("", wanted.store, gathered)
        if wanted.api and wanted.api.ca_cert:
            certificates.expiries("api_ca_cert", wanted.api.ca_cert)
        files = {name: text for name, text in config.render(wanted).items() if name not in gathered.kept_files}
        changes = synchronize(dest, files, self.check_mode)
        result = {
            "changed": bool(changes),
            "dest": str(dest),
            "files": sorted(files),
            "secret_files": sorted(config.SECRET_FILES.intersection(files)),
        }
        return {**result, "diff": [change.diff() for change in changes]} if self.show_diff else result
