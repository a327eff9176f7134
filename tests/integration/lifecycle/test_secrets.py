"""No playbook shows an inline forwarder's secrets or a mirror's login, at any verbosity, or leaves them anywhere."""

import base64
import os

import pytest
import yaml

from lab import logging as store
from support import everything
from support.everything import ONE_NODE
from support.playbooks import dump, play
from support.windows import home

pytestmark = pytest.mark.lab("windows", "logging")
MARKED = {"MARKED_MIRROR": "marked0mirror", "MARKED_HEADER": "marked0header"}
MIRROR = "http://me:{{ lookup('env', 'MARKED_MIRROR') }}@192.0.2.1:8080"
SEARCH = {
    "url": f"https://{store.ADDRESS}:{store.PORT}",
    "index": "app-write",
    "version": 8,
    "authentication": {key: {"secretName": "search", "key": key} for key in ("username", "password")},
    "headers": {"X-Key": {"secretName": "search", "key": "header"}},
}
KEYS = {"username": "LAB_STORE_USER", "password": "LAB_STORE_PASSWORD", "header": "MARKED_HEADER"}
VARIABLES = {
    "windows_monitoring_tls": True,
    "windows_monitoring_msi_url": MIRROR + "/{name}-{version}-amd64.msi",
    "windows_logging_forwarder": {
        "outputs": [
            {"name": "search", "type": "elasticsearch", "elasticsearch": SEARCH, "tls": {"insecureSkipVerify": True}}
        ],
        "pipelines": [{"name": "all", "inputRefs": ["application", "infrastructure"], "outputRefs": ["search"]}],
    },
    "windows_logging_secrets": {"search": {key: f"{{{{ lookup('env', '{name}') }}}}" for key, name in KEYS.items()}},
}


def run(playbook, **variables):
    return play(playbook, "-vvvv", "--diff", ONE_NODE, env=MARKED, **VARIABLES, **variables)


def leaked(api, text):
    given = [*MARKED.values(), os.environ["LAB_STORE_PASSWORD"][:16], os.environ["LAB_WINDOWS_PASSWORD"]]
    secrets = {*given, *(base64.b64encode(one.encode()).decode()[:16] for one in given)}
    return [secret for secret in secrets | everything.secret_fragments(api) if secret in text]


def rendered(folder):
    output = run("render", blindspot_render_dir=str(folder)).output
    roles = yaml.safe_load((folder / "kustomization.yaml").read_text())["resources"]
    assert roles == ["windows_logging", "windows_monitoring"]
    assert "192.0.2.10" in (folder / "windows_monitoring/.blindspot-nodes").read_text()
    return output + "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


def test_render_writes_both_windows_roles_without_a_secret(api, tmp_path):
    assert leaked(api, rendered(tmp_path)) == []


@pytest.mark.slow
def test_no_playbook_shows_a_secret_that_the_node_gets(api, tmp_path):
    output = run("install").output
    try:
        (headers,) = home("win-a", "windows_logging").glob("config-*/credentials/store-search.headers")
        assert leaked(api, headers.read_text()) == [MARKED["MARKED_HEADER"]]
        headers.write_text("{}")
        mended = run("reconcile")
        assert mended.changed > 0
        output += mended.output + "".join(run(name).output for name in ("upgrade", "verify", "acceptance"))
        stored = [item for (kind, _, _), item in dump().items() if kind != "Secret"]
        assert leaked(api, output + rendered(tmp_path) + str(stored)) == []
    finally:
        output = run("uninstall").output
    assert leaked(api, output) == []
