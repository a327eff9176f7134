"""Windows hosts that are only files, for playbooks on more nodes than Wine could run. They know only fluentd's MSI.

This file is also a callback plugin, which takes the place of the connection before Ansible forks its workers.
"""

import base64
import hashlib
import json
import os
import re
import shutil
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from pathlib import Path

import yaml
from ansible.plugins.callback import CallbackBase

from lab import cluster
from lab.api import Api
from lab.windows import installers
from lab.world import HOST

SERVICE, VERSION = "fluentdwinsvc", "6.0.4"


def join(folder, count, **host_variables):
    """Makes the Nodes n0, n1 and so on, and returns their inventory."""
    names = [f"n{number}" for number in range(count)]
    nodes = [cluster.node(name, f"2001:db8::{number + 1}", "windows") for number, name in enumerate(names)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda start: Api().apply(*nodes[start::4]), range(min(count, 4))))
    hosts = {name: host_variables.get(name, {}) for name in names}
    (folder / "fleet.yml").write_text(yaml.safe_dump({"windows": {"hosts": hosts}}))
    return folder / "fleet.yml"


def environment(folder):
    for name in ("plugins", "nodes"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
    shutil.copy(__file__, folder / "plugins")
    return {**os.environ, "ANSIBLE_CALLBACK_PLUGINS": str(folder / "plugins"), "SIMULATED_NODES": str(folder / "nodes")}


def logging():
    """Variables for windows_logging. Nothing listens at the store's address, so runs must not wait."""
    package = installers.provision() / f"fluent-package-{VERSION}-x64.msi"
    store = {"es_host": HOST, "es_port": 9, "es_scheme": "http", "package_url": str(package)}
    return {f"windows_logging_{name}": value for name, value in store.items()}


class Node:
    def __init__(self, folder, name):
        self._file = Path(folder, f"{name}.json")
        empty = {"files": {}, "service": None, "running": False, "rules": []}
        vars(self).update(json.loads(self._file.read_text()) if self._file.exists() else empty)

    def call(self, module, args):
        result = getattr(self, module.rpartition(".")[2])(**args) or {}
        self._file.write_text(json.dumps({key: value for key, value in vars(self).items() if key != "_file"}))
        return result

    def windows_inspect(self, folder, read, **_options):
        texts = {path: self.files[path] for path in read if path in self.files}
        if self.running:
            now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%f%z")
            config = re.search(r'-c "(.*?)/fluentd.conf"', self.service["fluentdopt"])[1]
            status = {"format": 1, "config_dir": config, "started": now, "updated": now}
            if rf"{folder}\state\token" in self.files:
                status["token"] = {"state": "ok", "accounts": {}}
            texts[rf"{folder}\state\status.json"] = json.dumps(status)
        service = {"status": "Running" if self.running else "Stopped", "values": self.service}
        return {
            "time": int(time.time()),
            "products": {"0" * 32: {"DisplayVersion": VERSION}} if self.service else {},
            "services": {SERVICE: service} if self.service else {},
            "files": {
                path[len(folder) + 1 :].replace("\\", "/"): hashlib.sha256(text.encode()).hexdigest()
                for path, text in self.files.items()
            },
            "texts": texts,
            "firewall": self.rules,
            "inbound_rules": self.rules,
            "readers": [],
            "programs": {},
            "foreign_owners": {},
        }

    def windows_files(self, write, remove, private_folder):
        for gone in remove:
            self.files = {path: text for path, text in self.files.items() if not f"{path}\\".startswith(f"{gone}\\")}
        for one in write:
            text = self.files[one["copy_of"]] if "copy_of" in one else base64.b64decode(one["content"]).decode()
            self.files[one["path"]] = text

    def win_package(self, state="present", **_options):
        self.service = {"ImagePath": r"C:\opt\fluent\bin\ruby.exe winsvc.rb"} if state == "present" else None
        self.running = False

    def win_regedit(self, path, name, data):
        self.service[name] = data

    def win_service(self, state, start_mode=None, failure_actions=(), **_options):
        self.running = state != "stopped"
        if start_mode:
            steps = b"".join(struct.pack("<II", 1, one["delay_ms"]) for one in failure_actions)
            packed = base64.b64encode(struct.pack("<5I", 0, 0, 0, len(failure_actions), 0) + steps).decode()
            self.service.update(FailureActions=packed, FailureActionsOnNonCrashFailures=1, DelayedAutostart=1)
            self.service["Start"] = 4 if start_mode == "disabled" else 2

    def win_command(self, argv):
        if argv[0] == "netsh.exe":
            given = dict(word.split("=", 1) for word in argv if "=" in word)
            sources = "".join(f"RA4={one}|" for one in given.get("remoteip", "").split(","))
            rule = f"v2.30|Action=Allow|Active=TRUE|Dir=In|Protocol=6|LPort={given.get('localport')}|{sources}"
            self.rules = [f"{rule}Name={given['name']}|"] if "add" in argv else []
        return {"stdout": ""}


class CallbackModule(CallbackBase):
    CALLBACK_VERSION, CALLBACK_TYPE = 2.0, "aggregate"

    def v2_playbook_on_start(self, playbook):
        from ansible_collections.blindspot.openshift.plugins.plugin_utils._node_action import WindowsHost

        WindowsHost.call = lambda host, module, args: Node(os.environ["SIMULATED_NODES"], host.name).call(module, args)
        WindowsHost.upload = lambda host, local, remote: {}
