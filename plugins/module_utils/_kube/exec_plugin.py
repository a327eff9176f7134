"""Runs a kubeconfig's credential plugin. The Python client would log a failure, and go on without a login."""

from __future__ import annotations

import base64
import json
import math
import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from .._core.errors import ClusterError
from .kubeconfig import Context, Entry

_TIMEOUT = 300  # enough for a login in a browser
_LONGEST_CAUSE = 500
_TRY_IT = "Run `oc whoami`, and log in or correct the plugin until that works."


class Issued(NamedTuple):
    token: str
    certificate: bytes  # with its key
    expiry: float


def _cluster_info(cluster: Entry) -> dict[str, Any]:
    info: dict[str, Any] = {key: cluster.text(key) for key in ("server", "tls-server-name", "proxy-url")}
    info["insecure-skip-tls-verify"] = cluster.flag("insecure-skip-tls-verify")
    info["certificate-authority-data"] = base64.b64encode(cluster.content("certificate-authority")).decode()
    info = {key: value for key, value in info.items() if value}
    extension = dict(cluster.named("extensions")).get("client.authentication.k8s.io/exec")
    return {**info, "config": extension.fields.get("extension") if extension else None}


def _environment(plugin: Entry, cluster: Entry) -> dict[str, str]:
    spec: dict[str, Any] = {"interactive": False}
    if plugin.flag("provideClusterInfo"):
        spec["cluster"] = _cluster_info(cluster)
    request = {"kind": "ExecCredential", "apiVersion": plugin.text("apiVersion"), "spec": spec}
    given = {name: item.text("value") for name, item in plugin.named("env")}
    return {**given, "KUBERNETES_EXEC_INFO": json.dumps(request, default=str)}


def _issued(output: bytes, api_version: str) -> Issued:
    answer = json.loads(output)
    status = answer["status"]
    token, certificate = status.get("token") or "", ""
    if status.get("clientCertificateData"):
        certificate = f"{status['clientCertificateData']}\n{status['clientKeyData']}"
    if answer["apiVersion"] != api_version or not (token or certificate):
        raise ValueError
    expiry = math.inf
    if status.get("expirationTimestamp"):
        whole_seconds = re.sub(r"\.\d+", "", status["expirationTimestamp"])
        expiry = datetime.strptime(whole_seconds, "%Y-%m-%dT%H:%M:%S%z").timestamp()
    return Issued(token.strip(), certificate.encode(), expiry)


def run(context: Context, environment: Mapping[str, str]) -> Issued:
    plugin = context.user.part("exec")
    command = plugin.path("command") if os.sep in plugin.text("command") else plugin.text("command")

    def failure(problem: str, fix: str = _TRY_IT) -> ClusterError:
        return ClusterError(f"The exec plugin {shlex.quote(command)} of {plugin.title} {problem}. {fix}")

    if plugin.text("interactiveMode") == "Always":
        raise failure("needs a terminal, which a playbook has not", "Set its interactiveMode to IfAvailable.")
    try:
        done = subprocess.run(  # pylint: disable=ansible-bad-function  # also runs where there is no module
            [command, *map(str, plugin.items("args"))],
            env={**environment, **_environment(plugin, context.cluster)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT,
            check=False,
        )
    except OSError as error:
        hint = " ".join(plugin.text("installHint").split()) or "Install it, or correct its command."
        raise failure(f"cannot be started: {error.strerror}", hint) from None
    except subprocess.TimeoutExpired:
        raise failure(f"did not finish in {_TIMEOUT} seconds") from None
    if done.returncode:
        # Only its standard error is meant for people. Its output and its arguments may hold secrets.
        cause = " ".join(done.stderr.decode(errors="replace").split())[-_LONGEST_CAUSE:].rstrip(".")
        raise failure(f"failed with exit code {done.returncode}: {cause or 'it gave no reason'}")
    try:
        return _issued(done.stdout, plugin.text("apiVersion"))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise failure(f"printed no ExecCredential of {plugin.text('apiVersion')} with a login") from None
