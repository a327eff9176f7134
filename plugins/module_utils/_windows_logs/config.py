"""Builds the files of fluentd's configuration folder."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from .._core.errors import MissingLibraryError
from . import accounts, masks, transformer
from .pipeline import DOCKER_HOST, DOCKER_PORT, STATE_FORMAT, TOKEN_FILE, Pipeline
from .tails import tails

try:
    import jinja2
except ImportError as error:
    _IMPORT_ERROR: ImportError | None = error
else:
    _IMPORT_ERROR = None

CONFIG = "fluentd.conf"
SOURCES = Path(__file__).with_name("fluentd")  # the template, and our Ruby by stage
STORE_CA = "credentials/store-ca.crt"
STORE_CERT = "credentials/store-client.crt"
STORE_KEY = "credentials/store-client.key"
STORE_PASSWORD = "credentials/store-password"
API_CA = "credentials/api-ca.crt"
API_TOKEN = "credentials/api-token"
METRICS_FILES = {
    "cert_file": "credentials/metrics.crt",
    "key_file": "credentials/metrics.key",
    "logins_file": "credentials/metrics-logins",
}

# For Docker's daemon.json. Without the asynchronous mode, no container starts while fluentd is down.
DOCKER_LOG_OPTIONS = {
    "fluentd-address": f"{DOCKER_HOST}:{DOCKER_PORT}",
    "fluentd-async": "true",
    "fluentd-sub-second-precision": "true",
}


def is_ours(path: str) -> bool:
    """Whether any release may have rendered this relative path, so that it can be removed when stale."""
    return bool(re.fullmatch(r"fluentd\.conf|credentials/(store|api)-[^/]+|plugins/([a-z]+_)?blindspot_\w+\.rb", path))


def is_secret(path: str) -> bool:
    """Also true of a credential that only another release knows."""
    return path.startswith("credentials/") and not path.endswith((".crt", "store-username"))


def arguments(config_dir: str) -> list[str]:
    """Those of every fluentd that reads this configuration."""
    plugins = f"{config_dir}/plugins"
    return ["-c", f"{config_dir}/{CONFIG}", "-p", plugins, "-I", plugins, "-r", "boot_blindspot_plugins"]


def quoted(value: Any) -> str:
    """A literal in fluentd's syntax. Only single quotes keep it from running `#{...}`, also inside a list."""
    text = value if isinstance(value, str) else json.dumps(value)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def render(pipeline: Pipeline) -> dict[str, str]:
    """The text of each file, by its path in `config_dir`. Write it as UTF-8, with line ends as they are."""
    routing, api = pipeline.routing, pipeline.api
    given = {output.file(kind): text for output in routing.outputs for kind, text in output.credentials.items()}
    given.update({API_CA: api.ca_cert, API_TOKEN: api.token} if api else {})
    credentials = {path: text for path, text in given.items() if text is not None}
    # One flat folder on the node: fluentd looks for plugins only there, and every release can clear it of stale files.
    ruby = {f"plugins/{file.name}": file.read_text(encoding="utf-8") for file in sorted(SOURCES.rglob("*.rb"))}
    return {**credentials, **ruby, CONFIG: configuration(pipeline)}


def configuration(pipeline: Pipeline) -> str:
    routing, api = pipeline.routing, pipeline.api
    sections = list(transformer.sections(pipeline.record_transformer))
    state = f"{pipeline.state_dir}/v{STATE_FORMAT}"
    return _template((SOURCES / "fluentd.conf.j2").read_text(encoding="utf-8")).render(
        pipeline=pipeline,
        state=state,
        tails=tails(pipeline),
        docker_host=DOCKER_HOST,
        docker_port=DOCKER_PORT,
        router={
            "hostname": pipeline.hostname,
            "state_dir": state,
            "rejected_file": pipeline.rejected_file,
            "node_ip": pipeline.node_ip,
            "cluster_id": pipeline.cluster_id,
            "api_url": api and api.url,
            "api_ca_file": api and api.ca_cert and f"{pipeline.config_dir}/{API_CA}",
            "api_token_file": api and api.token and f"{pipeline.config_dir}/{API_TOKEN}",
            "accounts": api and api.accounts and _accounts(pipeline, api.accounts),
            "masks": masks.for_node(pipeline.masks),
            "transformed": list(dict.fromkeys(section.source for section in sections)),
            "describes_pods": api and api.describes_pods and "true",
        },
        sections=sections,
        metrics_files=METRICS_FILES if pipeline.protects_metrics else {},
        routes=routing.routes,
        outputs=routing.outputs,
        buffer_kib=pipeline.buffer_limit_mib * 1024 // len(routing.outputs),
    )


def _accounts(pipeline: Pipeline, own: accounts.Accounts) -> dict[str, Any]:
    """The options of blindspot_identity.rb."""
    fixed = {"namespace": own.namespace, "seconds": accounts.TOKEN_SECONDS}
    return {"names": own.names, "file": f"{pipeline.state_dir}/{TOKEN_FILE}", **fixed}


@cache
def _template(source: str) -> jinja2.Template:
    if _IMPORT_ERROR:
        raise MissingLibraryError(_IMPORT_ERROR, "jinja2")
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["quoted"] = quoted
    return environment.from_string(source)
