"""These start a small lab inside the running one."""

import shutil
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from lab.world import wait_for
from support import ROOT

pytestmark = pytest.mark.lab("cluster")
BARE_LAB = [sys.executable, "-m", "lab", "run", "--bare", "--parts", "prometheus_tools", "--"]


def processes_with(marker):
    return subprocess.run(
        ["grep", "-lsa", "--file=-", *Path("/proc").glob("[0-9]*/cmdline")],
        input=marker,
        capture_output=True,
        text=True,
    ).stdout.split()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_lab_leaves_no_process(number):
    marker = uuid.uuid4().hex
    script = f"trap '' TERM HUP; setsid sh -c 'sleep 600; : {marker}' & echo started; wait"
    with subprocess.Popen([*BARE_LAB, "sh", "-c", script], stdout=subprocess.PIPE) as lab:
        assert lab.stdout.readline() == b"started\n"
        assert processes_with(marker)
        lab.send_signal(number)
    wait_for(lambda: not processes_with(marker), "the lab's processes to end", timeout=10)


def test_the_lab_fails_as_its_command_does():
    assert subprocess.run([*BARE_LAB, "sh", "-c", "exit 7"]).returncode == 7


def test_the_lab_has_no_route_out():
    routes = subprocess.run(["ip", "route"], capture_output=True, text=True).stdout.splitlines()
    assert {route.split()[0] for route in routes} == {"192.0.2.0/24"}


def test_a_missing_prerequisite_gets_one_line(tmp_path):
    (tmp_path / "apt-get").symlink_to(shutil.which("apt-get"))
    done = subprocess.run(
        [sys.executable, ROOT / "tests/lab/toolchain.py", "true"],
        env={"PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, "The lab needs one of micromamba, mamba or conda on PATH.\n")
