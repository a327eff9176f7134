"""What every part of the lab builds on: a folder, addresses, processes and exported variables."""

import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lab.pki import Authority

HOST = "192.0.2.1"  # the controller, and the master node
BRIDGE = "lab0"
_SPAWNER = ThreadPoolExecutor(1)  # a sandbox ends with the thread that started it, and this one lasts


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True)


def wait_for(condition, what, timeout=120, interval=0.2):
    """Poll until `condition` returns something true, and return that. Connection errors count as not yet."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            last = condition()
            if last:
                return last
        except OSError as error:
            last = error
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}; last saw {last!r}")
        time.sleep(interval)


def listening(address, port):
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((address, port)) == 0


class World:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.authority = Authority("lab-ca", self.path("pki"))
        self.processes = {}
        self.inventory = {"vars": {}, "hosts": {}, "windows_vars": {}}  # the hosts are the group `windows`
        self.export(LAB_DIR=self.folder)

    def path(self, name):
        """A sub-folder, made if need be."""
        folder = self.folder / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def export(self, **variables):
        os.environ.update({name: str(value) for name, value in variables.items()})

    def add_to_path(self, folder):
        self.export(PATH=f"{folder}:{os.environ['PATH']}")

    def create_network(self):
        ip("link", "set", "lo", "up")
        # A bridge without an address of its own takes a port's, which strands ARP caches.
        ip("link", "add", BRIDGE, "address", "02:00:00:00:00:01", "type", "bridge")
        ip("link", "set", BRIDGE, "up")
        self.add_address(HOST)

    def add_address(self, address):
        ip("address", "add", f"{address}/24", "dev", BRIDGE)

    def spawn(self, name, *command, **options):
        """Start a server, logging to logs/NAME.log. It ends with the lab's PID namespace."""
        with open(self.path("logs") / f"{name}.log", "ab") as log:
            self.processes[name] = _SPAWNER.submit(
                subprocess.Popen,
                [str(part) for part in command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C in the lab's shell is not for the servers
                # A copy, because another part may be exporting a variable just now.
                **{"env": os.environ.copy(), **options},
            ).result()
        return self.processes[name]

    def wait_until_ready(self, name, condition, timeout=180):
        """Wait for a spawned server, giving up at once, with its log, if it exits."""

        def ready():
            if self.processes[name].poll() is not None:
                log = (self.folder / "logs" / f"{name}.log").read_text(errors="replace")
                raise RuntimeError(f"{name} exited:\n{log[-3000:]}")
            return condition()

        return wait_for(ready, name, timeout)
