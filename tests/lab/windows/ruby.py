"""The node's Ruby: fluentd, its Windows service, and `gem`.

fluentd runs the node's own configuration, on Linux, where `C:/…` is a relative path through a link.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from lab import fluentd
from lab.windows import programs

SERVICE_KEY = r"HKLM\SYSTEM\CurrentControlSet\Services\fluentdwinsvc"


def _fluentd(arguments):
    folder = Path(os.environ["WINEPREFIX"]).with_name("drives")
    if not folder.exists():
        folder.mkdir()
        (folder / "C:").symlink_to(programs.unix_path("C:\\"))
    command = [*fluentd.command(), *arguments, "-p", Path(__file__).with_name("fluent_plugins")]
    if not shutil.which("fluentd") and "blindspot_viaq" in (folder / arguments[arguments.index("-c") + 1]).read_text():
        command = [sys.executable, "-m", "lab.fluentd.first_release", *arguments]
    # Without a drive letter, Windows takes fluentd's default folders to be on C:.
    defaults = {"FLUENT_PLUGIN": "C:/etc/fluent/plugin", "FLUENT_CONF_INCLUDE_DIR": "C:/etc/fluent/conf.d"}
    return {"args": command, "cwd": folder, "env": {**os.environ, **defaults}}


def service(program, arguments):
    if arguments and not programs.unix_path(arguments[1]).exists():
        return f"ruby.exe: Can't chdir to {arguments[1]} (fatal)", 1
    return subprocess.Popen(**_fluentd(programs.split(programs.registry_strings(SERVICE_KEY)["fluentdopt"])))


def _gem(folder, arguments):
    """The folder `gems` has an empty file for each installed version."""
    gems = folder / "gems"
    gems.mkdir(exist_ok=True)
    if arguments[0] == "uninstall":
        (gems / arguments[arguments.index("--version") + 1]).unlink(missing_ok=True)
        return "Successfully uninstalled", 0
    package = programs.unix_path(next(word for word in arguments if word.endswith(".gem")))
    version = subprocess.run(["gem", "specification", package, "version"], capture_output=True, text=True).stdout
    (gems / re.search(r"version: (\S+)", version)[1]).touch()
    return "1 gem installed", 0


def ruby(program, arguments):
    script, *rest = arguments
    if script.endswith("gem"):
        return _gem(program.parent, rest)
    if rest[:2] == ["--reg-winsvc", "i"]:
        # As the real one, the command names the folder of the newest gem.
        folder, newest = script.removesuffix("fluentd"), max((program.parent / "gems").iterdir()).name
        command = rf"{folder}winsvc.exe -C {folder}gems\{newest} winsvc.rb --service-name fluentdwinsvc"
        create = ["wine", "sc", "create", "fluentdwinsvc", "binPath=", command]
        return "", subprocess.run(create, stdin=subprocess.DEVNULL).returncode
    done = subprocess.run(**_fluentd(rest), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.stdout, done.returncode
