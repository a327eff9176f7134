"""Kills the playbooks at 20 seeded points. Each run goes on from what the one before it left."""

import os
import random
import signal
import subprocess
import time

import pytest

from support import everything, playbooks
from support.everything import ONE_NODE
from support.playbooks import broken, dump, play
from support.windows import await_exporter, log_of

pytestmark = [pytest.mark.lab("windows", "logging", "hypershift", "systemd", "baremetal"), pytest.mark.slow]
OLD = {"windows_monitoring_version": "0.30.9", "windows_logging_version": "6.0.3"}
CLUSTER, WINDOWS = "hypershift_metrics,systemd_exporter,baremetal_hw", "windows_monitoring,windows_logging"
# The roles, how often they are killed, and after how many effects at most.
KILLS = {
    "install": [(CLUSTER, 4, 14), (WINDOWS, 5, 8)],
    "upgrade": [(WINDOWS, 5, 6)],
    "uninstall": [(CLUSTER, 3, 10), (WINDOWS, 3, 4)],
}


def kill_after(effects, playbook, **variables):
    """An effect is a write to the cluster or a remote command. False if the run ended before that many."""
    with open(os.environ["LAB_AUDIT_LOG"]) as audit, open(log_of("win-a")) as node:
        for log in (audit, node):
            log.seek(0, os.SEEK_END)
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(playbooks.command(playbook, ONE_NODE, **variables), start_new_session=True, **quiet)
        while effects > 0 and process.poll() is None:
            time.sleep(0.005)
            writes = [line for line in audit if '"username":"admin"' in line and "accessreviews" not in line]
            effects -= sum(
                f'"verb":"{verb}"' in line for line in writes for verb in ("create", "update", "patch", "delete")
            )
            effects -= sum(line.startswith("winrm send") for line in node)
    if process.poll() is not None:
        return False
    # Ansible's workers have sessions of their own, so the whole family is stopped first, and then killed.
    family = [process.pid]
    for pid in family:
        os.kill(pid, signal.SIGSTOP)
        family += map(
            int, subprocess.run(["cat", f"/proc/{pid}/task/{pid}/children"], capture_output=True).stdout.split()
        )
    for pid in family:
        os.kill(pid, signal.SIGKILL)
    process.wait()
    return True


def test_a_rerun_converges():
    points, roles = random.Random(9), {"blindspot_roles": everything.roles()}
    untouched = dump(), everything.node_state("win-a")
    survived = []
    for playbook, variables in (("install", OLD), ("upgrade", {}), ("uninstall", {})):
        for some_roles, count, most in KILLS[playbook]:
            for effects in (points.randint(2, most) for _ in range(count)):
                if not kill_after(effects, playbook, blindspot_roles=some_roles, **variables):
                    survived.append((playbook, some_roles, effects))
        play(playbook, ONE_NODE, **roles, **variables)
        if playbook != "uninstall":
            assert play(playbook, ONE_NODE, **roles, **variables).changed == 0
            assert broken(playbooks.verify(ONE_NODE, **roles)) == []
            await_exporter("win-a", "0.30.9" if variables else "0.31.8")
    assert (dump(), everything.node_state("win-a")) == untouched
    assert survived == []
