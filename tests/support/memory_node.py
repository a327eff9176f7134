"""A Windows node in memory, whose connection can drop after any call: Wine is too slow to try them all."""

import hashlib
import re
from dataclasses import replace

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.firewall import FirewallRule
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.installer import Installer
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.program import NodeProgram
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.state import Observation, Product, Service

NAME, DEAD_VERSION, WRONG_PASSWORD = "shipper", "9.0.0", b"wrong"
_CACHED = r"C:\Windows\Installer\cached.msi"


def firewall_rule(name, *fields):
    return "|".join(["v2.30|Action=Allow|Active=TRUE|Dir=In|Protocol=6", *fields, f"Name={name}", ""])


def installer_for(node, program):
    """One that does not wait."""
    installer = Installer(node, program, Run("install", "1.0.0", wait_timeout=-1), check_mode=False)
    installer.observe = lambda: node.observe(program)
    return installer


class DroppedError(Exception):
    pass


class MemoryNode:
    """Has the methods of `Remote`. An installer's content is its version."""

    host, service_name = "node", NAME

    def __init__(self):
        self.disk, self.version, self.running_with, self.unit = {}, None, None, None
        self.calls_left, self.store_is_up = None, True
        self.rules = []  # the firewall's, in the registry's form

    def _called(self):
        if self.calls_left == 0:
            self.calls_left = None
            raise DroppedError
        self.calls_left = self.calls_left and self.calls_left - 1

    def observe(self, program):
        self._called()
        home = program.path() + "\\"
        own = {path: data for path, data in self.disk.items() if path.startswith(home)}
        digests = {
            path.removeprefix(home).replace("\\", "/"): hashlib.sha256(data).hexdigest() for path, data in own.items()
        }
        names = program.query().get("firewall")
        return Observation(
            time=0,
            product=self.version and Product("code", self.version, _CACHED),
            services={self.service_name: self.unit} if self.unit else {},
            firewall=[FirewallRule.parse(rule) for rule in self.rules if names and re.search(names, rule)],
            files={name: digest for name, digest in digests.items() if not name.startswith("state/")},
            readers=[],
            texts={path: data.decode() for path, data in own.items()},
            programs={},
            probe={},
            inbound_rules=list(self.rules),
        )

    def inspect(self, query):
        return {"texts": {path: self.disk[path].decode() for path in query["read"] if path in self.disk}}

    def run(self, doing, *argv):
        return ""

    def files(self, write=None, copies=None, remove=(), private_folder=None):
        for gone in remove:
            self.disk = {path: data for path, data in self.disk.items() if not f"{path}\\".startswith(f"{gone}\\")}
        self.disk.update({path: self.disk[source] for path, source in (copies or {}).items()})
        self.disk.update(write or {})
        self._called()

    def upload(self, local, remote):
        self.files({remote: local.encode()})

    def put(self, version):
        """What any installer does, ours or an admin's."""
        self.version, self.disk[_CACHED] = version, version.encode()
        self.unit, self.running_with = Service(NAME, "stock", "manual", False, [], False, {}), None

    def install_msi(self, path, properties):
        if path not in self.disk:
            raise NodeError(f"{path} is missing.")
        self.put(self.disk[path].decode())
        self._called()

    def uninstall_msi(self, code):
        self.version = self.unit = self.running_with = None
        del self.disk[_CACHED]
        self._called()

    def add_rule(self, rule):
        port = [] if rule.port == "any" else [f"LPort={rule.port}"]
        self.rules.append(firewall_rule(rule.name, *port, *(f"RA4={source}" for source in rule.sources)))
        self._called()

    def delete_rules(self, name):
        self.rules = [rule for rule in self.rules if f"|Name={name}|" not in rule]
        self._called()

    def service(self, name, state, **options):
        self.running_with = None if state == "restarted" else self.running_with
        self.configure_service(replace(self.unit, running=state != "stopped"))

    def configure_service(self, service):
        """The program reads its files only when it starts."""
        folder = service.command + "\\"
        found = {path.removeprefix(folder): data for path, data in self.disk.items() if path.startswith(folder)}
        self.unit, self.running_with = service, (self.running_with or found) if service.running else None
        self._called()


class Shipper(NodeProgram):
    """Like fluentd: it has a state, and keeps the node's password unless one is given."""

    role = title = NAME
    service_names = (NAME,)
    upgrade_code = "0" * 32
    keeps_state = True

    def __init__(self, node, version, settings=b"first", password=None):
        super().__init__(None, None)
        self._node, self.version, self._files = node, version, {"settings": settings, "password": password}

    def installer(self):
        return self.version

    def check_installer(self, path):
        raise NotImplementedError

    def files(self, slot):
        return self._files

    def launched(self, service, slot):
        return replace(service, command=self.path(slot))

    def problem(self, seen, slot, started_after=0):
        return "it is dead" if self._node.version == DEAD_VERSION or not self._node.running_with else None

    def delivery_problem(self, seen):
        return None if self._node.store_is_up and self._node.running_with["password"] != WRONG_PASSWORD else "refused"
