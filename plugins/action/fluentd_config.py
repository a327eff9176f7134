# Copyright (c) the blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The code of the module fluentd_config. It runs on the controller, which has the template and the Ruby."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._core import certificates, inputs
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._windows_logs.bundled import render
from ..module_utils._windows_logs.config import SECRET_FILES
from ..module_utils._windows_logs.folder import synchronize
from ..module_utils._windows_logs.pipeline import read_pipeline


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        try:
            return {**result, **self._write(dict(self._task.args))}
        except BlindspotError as error:
            return {**result, "failed": True, "msg": str(error)}

    def _write(self, options: dict[str, Any]) -> dict[str, Any]:
        given = options.pop("dest", None)
        if inputs.is_blank(given):
            raise InputError("Set dest: the folder on the controller that receives the files.")
        dest = Path(self._loader.get_basedir(), os.path.expanduser(inputs.text("dest", given))).absolute()
        if inputs.is_blank(options.get("config_dir")):
            options["config_dir"] = str(dest)
        pipeline = read_pipeline("", options)
        for advice in inputs.read_as_numbers("", options, {"es_password": pipeline.store.password}):
            self._display.warning(advice)
        certificates.check_store("", pipeline.store)
        if pipeline.api and pipeline.api.ca_cert:
            certificates.expiries("api_ca_cert", pipeline.api.ca_cert)

        files = render(pipeline)
        changes = synchronize(dest, files, bool(self._task.check_mode))
        result = {
            "changed": bool(changes),
            "dest": str(dest),
            "files": sorted(files),
            "secret_files": sorted(SECRET_FILES.intersection(files)),
        }
        if self._task.diff:
            result["diff"] = [change.diff() for change in changes]
        return result
