"""Real systemd and D-Bus for each Linux node: a user manager in namespaces of its own, never a system manager."""

import functools
import subprocess
import sysconfig
from pathlib import Path

from lab import machines, pods, toolchain
from lab.world import wait_for

CORE = "kubelet crio sshd chronyd getty@tty1 getty@tty2 irqbalance NetworkManager rpc-statd rpcbind sssd "
CORE += "systemd-hostnamed systemd-journald systemd-logind systemd-udevd"
OTHERS = r"kubelet-cleanup serial-getty@ttyS0 ovs-vswitchd systemd-fsck@dev-disk-by\x2dlabel-boot"
LIBRARIES = ("libapparmor1=3.0*", "libexpat1=2.5*", "libip4tc2=1.8*", "libkmod2=30*", "libseccomp2=2.5*")
NAMESPACES = "--user --map-root-user --mount --pid --fork --kill-child --mount-proc --net --cgroup"
# The cgroup tree is plain files, so systemd cannot tell when one is empty, and has to go by the main process.
EVERY_SERVICE = "[Service]\nKillMode=process\nSlice=app.slice\nStandardOutput=null\n"
SERVICE = "[Unit]\nStartLimitIntervalSec=0\n[Service]\nExecStart=/bin/sleep infinity\nRestart=always\nRestartSec=0.3\n"
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>systemd:</listen>
  <auth>EXTERNAL</auth>
  <limit name="max_replies_per_connection">128</limit>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>
"""
FIRST_PROCESS = """set -e
mount -t tmpfs run /run
mount -t tmpfs cgroup /sys/fs/cgroup
mkdir -p /run/systemd/system
cp -r "$HOME/cgroup" /sys/fs/cgroup/systemd
"$1" --user --log-target=console &
wait
"""


@functools.cache
def provision():
    """Unpacked, because installing these packages would start them on this machine."""
    toolchain.apt(*LIBRARIES)
    systemd, architecture = toolchain.unpacked("systemd=252*"), sysconfig.get_config_var("MULTIARCH")
    libraries = [
        toolchain.unpacked("libsystemd-shared=252*") / f"usr/lib/{architecture}/systemd",
        toolchain.unpacked("libdbus-1-3=1.14*") / f"lib/{architecture}",
    ]
    return {
        "systemd": systemd / "lib/systemd/systemd",
        "systemctl": systemd / "bin/systemctl",
        "dbus-daemon": toolchain.unpacked("dbus-daemon=1.14*") / "usr/bin/dbus-daemon",
        "libraries": ":".join(map(str, libraries)),
    }


class Host:
    def __init__(self, name):
        self.name, self.home = name, machines.folder_of(name) / "systemd"
        self.bus = pods.host_root(name) / "run/dbus/system_bus_socket"

    def _environment(self):
        return {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.home / "runtime"),
            "SYSTEMD_UNIT_PATH": str(self.home / "units"),
            "SYSTEMD_GENERATOR_PATH": str(self.home / "empty"),
            "SYSTEMD_ENVIRONMENT_GENERATOR_PATH": str(self.home / "empty"),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.bus}",
            "LD_LIBRARY_PATH": provision()["libraries"],
        }

    def _write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def boot(self, world, services, broker=True):
        """With `broker`, dbus.service is an alias of dbus-broker.service, as on RHCOS 9."""
        programs = provision()
        bus = "dbus-broker.service" if broker else "dbus.service"
        services = [f"{name}.service" for name in services]
        self._write("bus.conf", BUS_CONFIG)
        daemon = f"{programs['dbus-daemon']} --address=systemd: --nofork --nopidfile --config-file={self.home}/bus.conf"
        units = {
            **{f"{name}.target": "[Unit]\n" for name in ("basic", "sockets", "shutdown")},
            **{name.partition("@")[0] + "@.service" if "@" in name else name: SERVICE for name in services},
            "default.target": f"[Unit]\nWants=dbus.socket {bus}\n",
            "dbus.socket": f"[Socket]\nListenStream={self.bus}\n",
            bus: SERVICE.replace("/bin/sleep infinity", daemon),
            "service.d/lab.conf": EVERY_SERVICE,
            "unused.service": SERVICE,
        }
        for name, text in units.items():
            self._write(f"units/{name}", text)
        (self.home / "units/default.target.wants").mkdir()
        for name in services:
            (self.home / "units/default.target.wants" / name).symlink_to(f"../{name}")
        if broker:
            (self.home / "units/dbus.service").symlink_to(bus)
        (self.home / "units/openvswitch.service").symlink_to("ovs-vswitchd.service")
        # A process can start only where its cgroup's file exists.
        grouped = [f"app.slice/{name}" for name in (*services, bus, "dbus.socket")]
        for group in (".", "init.scope", "app.slice", *grouped):
            self._write(f"cgroup/{group}/cgroup.procs", "")
        # systemd forgets a transient unit only when that file is empty again.
        transient = self.home / "cgroup/app.slice/kubelet@blindspot-acceptance.service"
        transient.mkdir()
        (transient / "cgroup.procs").symlink_to("/dev/null")
        (self.home / "empty").mkdir()
        (self.home / "runtime").mkdir(mode=0o700)
        as_nobody = ["unshare", "--user", "--map-user=1000", "--map-group=1000", "setpriv", "--no-new-privs"]
        command = [*as_nobody, "unshare", *NAMESPACES.split(), "sh", "-c", FIRST_PROCESS, "sh", programs["systemd"]]
        process = world.spawn(f"systemd-{self.name}", *command, env=self._environment())
        self._write("pid", str(process.pid))
        world.wait_until_ready(f"systemd-{self.name}", self.bus.exists)
        wait_for(lambda: self.show("default.target", "ActiveState") == "active", f"systemd on {self.name}")

    @property
    def manager_pid(self):
        """As the lab sees it."""
        return children(children((self.home / "pid").read_text())[0])[0]

    @property
    def bus_pid(self):
        return next(pid for pid in children(self.manager_pid) if "dbus" in Path(f"/proc/{pid}/comm").read_text())

    def systemctl(self, *arguments):
        enter = ["nsenter", f"--target={self.manager_pid}", "--user", "--mount", "--pid", "--preserve-credentials"]
        command = [*enter, provision()["systemctl"], "--user", *arguments]
        done = subprocess.run(command, env=self._environment(), capture_output=True, text=True, timeout=60)
        if done.returncode:
            raise OSError(f"systemctl {' '.join(arguments)} on {self.name}: {done.stderr.strip()}")
        return done.stdout.strip()

    def show(self, unit, name):
        return self.systemctl("show", "--value", f"--property={name}", unit)

    def crash(self, unit):
        """Kill a service's process, and return once systemd has started it again."""
        if self.show(unit, "MainPID") in ("", "0"):
            raise OSError(f"{self.name} runs no service {unit}")
        before = self.show(unit, "NRestarts")
        self.systemctl("kill", "--kill-whom=main", "--signal=KILL", unit)
        wait_for(lambda: self.show(unit, "NRestarts") != before and self.show(unit, "MainPID") != "0", unit)


def children(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
