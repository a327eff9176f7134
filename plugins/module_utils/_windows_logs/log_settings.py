"""Gathers one node's log pipeline from its variables, files on the controller and the cluster's Secrets."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Callable

from .._core import certificates, inputs
from .._core.errors import ClusterError, InputError
from .._core.objects import SECRET, Ref, dig
from .._kube.client import Cluster
from .._windows.jobs import Job
from . import config, discover
from . import pipeline as log_pipeline
from .objects import TOKEN
from .pipeline import ExtraFile, KubernetesApi, Pipeline, Store
from .settings import PEM_SETTINGS, ROLE

_PREFIX = f"{ROLE}_"
_FILES = {
    "es_ca_cert": config.STORE_CA,
    "es_client_cert": config.STORE_CERT,
    "es_client_key": config.STORE_KEY,
    "es_password": config.STORE_PASSWORD,
}
# Renders like a credential, in place of one that only the node has.
_STAND_IN = "-----BEGIN CERTIFICATE-----\nA\n-----END CERTIFICATE-----"


def _pem_text(name: str, value: str) -> str:
    if "-----BEGIN " in value:
        return value
    try:
        data = Path(value).expanduser().read_bytes()
    except (OSError, ValueError):  # the value is not shown: it may be a key that lost its first line
        raise InputError(
            f"{name} is neither PEM text nor a readable file on the controller. Give one of them."
        ) from None
    return inputs.text(name, data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8", "replace"))


class LogSettings:
    def __init__(self, job: Job, given: Mapping[str, Any], cluster: Callable[[], Cluster]) -> None:
        self._job, self._given, self._cluster = job, given, cluster
        # Secrets are never recorded. Those that the node was installed with, and this run lacks, stay on the node.
        self._missing = [name for name in job.secrets if name in _FILES and name not in given]
        self.kept_files = [_FILES[name] for name in self._missing]

    def _secret(self, ref: Ref) -> dict[str, str]:
        data = dig(self._cluster().get(ref), "data", default={})
        return {key: base64.b64decode(value).decode(errors="replace") for key, value in data.items()}

    @cached_property
    def store(self) -> Store:
        found = self._job.facts["store"]
        values = {name: value for name, value in self._given.items() if name in log_pipeline.STORE_READERS}
        values.update({name: _pem_text(_PREFIX + name, values[name]) for name in PEM_SETTINGS if name in values})
        if found["keys"]:
            ref = Ref(SECRET, discover.NAMESPACE, found["secret"])
            data = self._secret(ref)
            if not set(found["keys"].values()) <= set(data):
                raise ClusterError(
                    f"{ref} has lost its certificates. Run again once the logging operator has made them."
                )
            values.update({name: data[key] for name, key in found["keys"].items()})
        store = log_pipeline.read_store(
            _PREFIX, {**found["settings"], **values, **dict.fromkeys(self._missing, _STAND_IN)}
        )
        if not self._missing:
            certificates.check_store(_PREFIX, store)
        return store

    @cached_property
    def api(self) -> KubernetesApi | None:
        url = self._job.facts["api_url"]
        data = self._secret(TOKEN) if url else {}
        return KubernetesApi(url, data["token"], data.get("ca.crt")) if data.get("token") else None

    def pipeline(self, config_dir: str, state_dir: str) -> Pipeline:
        job, given = self._job, self._given
        return Pipeline(
            store=self.store,
            hostname=job.node,
            config_dir=config_dir,
            state_dir=state_dir,
            node_ip=job.ip,
            cluster_id=job.facts["cluster_id"],
            runtime=job.facts["runtime"],
            event_channels=tuple(given.get("event_channels", Pipeline.event_channels)),
            extra_files=tuple(ExtraFile(**file) for file in given.get("extra_files", ())),
            api=self.api,
            buffer_limit_mib=given.get("buffer_limit_mib", Pipeline.buffer_limit_mib),
        )
