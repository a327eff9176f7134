"""Puts `prometheus` and `promtool` on the path. A Prometheus 3 that is there already takes the place of our 2.34."""

import functools
import re
import shutil
import subprocess
from pathlib import Path

from lab import toolchain

PINNED = "2.34.0"


@functools.cache
def _on_path():
    """The file and the version of a Prometheus 3, if there is one."""
    program = shutil.which("prometheus")
    if not program:
        return None
    answer = subprocess.run([program, "--version"], capture_output=True, text=True)
    found = re.search(r"version v?(3\.\d+\.\d+)", answer.stdout + answer.stderr)
    return (Path(program).resolve(), found[1]) if found else None


def is_version_3():
    return bool(_on_path())


def version():
    return _on_path()[1] if is_version_3() else PINNED


def _prometheus():
    if not is_version_3():
        # Debian's Prometheus lacks Kubernetes discovery, and conda-forge's lacks promtool.
        return toolchain.conda("prometheus", f"prometheus={PINNED}") / "bin/prometheus"
    program = _on_path()[0]
    if program.is_relative_to(toolchain.CACHE.resolve()):
        return program

    def copy(folder):  # pods and sandboxes see the cache, but not the rest of this machine
        folder.mkdir()
        shutil.copy(program, folder / "prometheus")

    return toolchain.cached("prometheus3", (str(program), program.stat().st_mtime_ns), copy) / "prometheus"


def provision():
    return {"prometheus": _prometheus(), "promtool": toolchain.unpacked("prometheus=2.42*") / "usr/bin/promtool"}


def start(world):
    for name, program in provision().items():
        (world.path("bin") / name).symlink_to(program)
