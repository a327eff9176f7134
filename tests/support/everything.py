"""All the roles whose part of the lab is running, and their state on the Windows nodes."""

import base64
import hashlib
import os

from lab import windows
from lab.demo import ROLES
from support.windows import firewall, home, service

ONE_NODE = "--limit=win-a,localhost"  # a second one would only double the time


def running_roles():
    parts = os.environ.get("LAB_PARTS", "").split(",")
    return [role for part, role in ROLES.items() if part in parts and (part != "logging" or "windows" in parts)]


def roles():
    return ",".join(running_roles())


def node_state(node):
    """All that we put on a node, apart from logs and from which of the two configuration folders is in use."""

    def plain(text):
        return text.replace("config-b", "config-a")

    files = {
        plain(str(path.relative_to(home(node, "")))): hashlib.sha256(
            plain(path.read_text("latin-1")).encode()
        ).hexdigest()
        for path in home(node, "").rglob("*")
        if path.is_file() and "state" not in path.parts and not path.name.endswith("token")
    }
    builds = {str(path): path.read_text() for path in windows.drive(node).glob("[Po]*/**/build.json")}
    names = ("windows_exporter", "wmi_exporter", "fluentdwinsvc")
    services = {name: {key: plain(value) for key, value in service(node, name).items()} for name in names}
    return {"files": files, "builds": builds, "services": services, "firewall": firewall(node)}


def secret_fragments(api):
    """A piece of each key and token in the cluster's Secrets, both as stored and decoded."""
    fragments = set()
    for secret in api.list("Secret"):
        for key, stored in (secret.get("data") or {}).items():
            if key.endswith(("key", "token", "secret", "password")) and len(stored) > 16:
                lines = base64.b64decode(stored).decode("latin-1").splitlines()
                fragments |= {stored[len(stored) // 2 :][:30], lines[len(lines) // 2][-30:]}
    return fragments
