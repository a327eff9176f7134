"""A node whose plugins run on a Windows build of Ruby, under Wine, in the stand-in for fluentd."""

import contextlib
import signal
import subprocess
from pathlib import Path

from lab import fluentd, windows
from lab.windows import real_ruby, wine
from support.log_node import Node

FOLDER = Path("C:/var")  # for the test too, to which it is a relative path through a link
RUBY = "C:/ruby/bin/ruby.exe"
_INTERFACES = r"HKLM\SYSTEM\CurrentControlSet\Services\Tcpip\Parameters\Interfaces"  # Ruby needs it, and Wine lacks it


def _environment():
    # Wine's own Universal C Runtime lacks what Ruby looks for in it.
    return {**wine.environment(Path("prefix").resolve()), "WINEDLLOVERRIDES": "mshtml=;ucrtbase=n,b"}


@contextlib.contextmanager
def machine(folder):
    """Meanwhile, FOLDER is on the drive of a Windows of its own."""
    drive = windows.copy_prefix(folder) / "drive_c"
    (drive / "ruby").symlink_to(real_ruby.provision())
    (drive / "fluentd").symlink_to(Path(fluentd.__file__).parent)
    (drive / "var").mkdir()
    (folder / "C:").symlink_to(drive)
    with contextlib.chdir(folder):
        subprocess.run([*wine.FIXED_ADDRESSES, "wineserver", "--persistent"], env=_environment(), check=True)
        try:
            # This also starts Wine's own programs, which would else be killed with the node.
            command = [*wine.FIXED_ADDRESSES, "wine", "reg", "add", _INTERFACES, "/f"]
            subprocess.run(command, env=_environment(), check=True)
            yield
        finally:
            subprocess.run(["wineserver", "--kill"], env=_environment(), check=True)


def run(command_line):
    """As another program on that node."""
    command = [*wine.FIXED_ADDRESSES, "wine", wine.LAUNCHER, command_line]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, env=_environment(), cwd="C:", text=True, timeout=120, **pipes)


class WineNode(Node):
    def command(self):
        arguments = super().command()[len(fluentd.command()) :]
        return ["wine", RUBY, "-Eascii-8bit:ascii-8bit", "C:/fluentd/stand_in.rb", *arguments]

    def start(self, **environment):
        through_a_pipe = ("bash", "-c", 'exec "$@" < /dev/null > >(cat) 2>&1', "bash")  # Wine fails on a file
        super().start(*through_a_pipe, *wine.FIXED_ADDRESSES, **{**_environment(), **environment})

    def stop(self):
        """Ctrl-C is the only orderly way that reaches a Windows program from outside."""
        if self.process:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(60)
            self.process = None
