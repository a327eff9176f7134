"""Builds the files of fluentd's configuration folder."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from .._core.errors import MissingLibraryError
from .pipeline import DOCKER_HOST, DOCKER_PORT, STATE_FORMAT, Pipeline
from .tails import tails

try:
    import jinja2
except ImportError as error:
    _IMPORT_ERROR: ImportError | None = error
else:
    _IMPORT_ERROR = None

CONFIG = "fluentd.conf"
SOURCES = Path(__file__).with_name("fluentd")  # the template, and our Ruby
STORE_CA = "credentials/store-ca.crt"
STORE_CERT = "credentials/store-client.crt"
STORE_KEY = "credentials/store-client.key"
STORE_PASSWORD = "credentials/store-password"
API_CA = "credentials/api-ca.crt"
API_TOKEN = "credentials/api-token"
SECRET_FILES = frozenset({STORE_KEY, STORE_PASSWORD, API_TOKEN})

# For Docker's daemon.json. Without the asynchronous mode, no container starts while fluentd is down.
DOCKER_LOG_OPTIONS = {
    "fluentd-address": f"{DOCKER_HOST}:{DOCKER_PORT}",
    "fluentd-async": "true",
    "fluentd-sub-second-precision": "true",
}


def is_ours(path: str) -> bool:
    """Whether any release may have rendered this relative path, so that it can be removed when stale."""
    return bool(re.fullmatch(r"fluentd\.conf|credentials/(store|api)-[^/]+|plugins/([a-z]+_)?blindspot_\w+\.rb", path))


def arguments(config_dir: str) -> list[str]:
    """Those of every fluentd that reads this configuration."""
    plugins = f"{config_dir}/plugins"
    return ["-c", f"{config_dir}/{CONFIG}", "-p", plugins, "-I", plugins, "-r", "boot_blindspot_plugins"]


def quoted(value: str | Sequence[str]) -> str:
    """A literal in fluentd's syntax. Only single quotes keep it from running `#{...}`, also inside a list."""
    text = value if isinstance(value, str) else json.dumps(list(value), ensure_ascii=False)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def render(pipeline: Pipeline) -> dict[str, str]:
    """The text of each file, by its path in `config_dir`. Write it as UTF-8, with line ends as they are."""
    store, api = pipeline.store, pipeline.api
    given = {
        STORE_CA: store.ca_cert,
        STORE_CERT: store.client_cert,
        STORE_KEY: store.client_key,
        STORE_PASSWORD: store.password,
        API_CA: api.ca_cert if api else None,
        API_TOKEN: api.token if api else None,
    }
    credentials = {path: text for path, text in given.items() if text}
    on_node = {path: f"{pipeline.config_dir}/{path}" for path in credentials}
    config = _template((SOURCES / "fluentd.conf.j2").read_text(encoding="utf-8")).render(
        pipeline=pipeline,
        state=f"{pipeline.state_dir}/v{STATE_FORMAT}",
        tails=tails(pipeline),
        docker_host=DOCKER_HOST,
        docker_port=DOCKER_PORT,
        viaq={
            "hostname": pipeline.hostname,
            "layout": store.layout,
            "node_ip": pipeline.node_ip,
            "cluster_id": pipeline.cluster_id,
            "api_url": api.url if api else None,
            "api_ca_file": on_node.get(API_CA),
            "api_token_file": on_node.get(API_TOKEN),
        },
        store={
            "url": store.url,
            "product": store.product,
            "rejected_file": pipeline.rejected_file,
            "certificate_names": store.certificate_names if store.scheme == "https" else None,
            "ca_file": on_node.get(STORE_CA),
            "cert_file": on_node.get(STORE_CERT),
            "key_file": on_node.get(STORE_KEY),
            "username": store.username,
            "password_file": on_node.get(STORE_PASSWORD),
        },
    )
    ruby = {f"plugins/{file.name}": file.read_text(encoding="utf-8") for file in sorted(SOURCES.glob("*.rb"))}
    return {**credentials, **ruby, CONFIG: config}


@cache
def _template(source: str) -> jinja2.Template:
    if _IMPORT_ERROR:
        raise MissingLibraryError(_IMPORT_ERROR, "jinja2")
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["quoted"] = quoted
    return environment.from_string(source)
