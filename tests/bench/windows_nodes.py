"""Usage, in a lab with the windows and logging parts: python tests/bench/windows_nodes.py

The WinRM requests of an unchanged rerun, beside the plain tasks for the same job.
"""

import os
from pathlib import Path

import yaml

from support import playbooks
from support.measuring import ROUNDS, report
from support.windows import home, node_log

FOLDER, MIRROR = Path(os.environ["TMPDIR"]), Path(os.environ["LAB_MIRROR"])
PROGRAMS = {"windows_exporter": "windows_exporter-0.31.8-amd64.msi", "fluentdwinsvc": "fluent-package-6.0.4-x64.msi"}


def plain_playbook():
    """Copy, install and start each program, and copy fluentd's configuration. No firewall and no probe."""
    configuration = {"src": f"{home('win-a', 'windows_logging')}/config-a/", "dest": "C:\\peer\\config\\"}
    tasks = [{"ansible.windows.win_copy": configuration}]
    for service, installer in PROGRAMS.items():
        tasks += [
            {"ansible.windows.win_copy": {"src": str(MIRROR / installer), "dest": "C:\\peer\\"}},
            {"ansible.windows.win_package": {"path": f"C:\\peer\\{installer}"}},
            {"ansible.windows.win_service": {"name": service, "state": "started"}},
        ]
    (FOLDER / "plain.yml").write_text(yaml.safe_dump([{"hosts": "windows", "gather_facts": False, "tasks": tasks}]))
    return FOLDER / "plain.yml"


def requests_of(playbook):
    with node_log("win-a", "winrm ") as requests:
        assert playbooks.play(playbook, "--limit=win-a").changed == 0
    return len(requests)


def main():
    playbooks.play("install", "--limit=win-a")
    plain = plain_playbook()
    playbooks.play(plain, "--limit=win-a")
    counts = [(requests_of(plain), requests_of("install")) for _ in range(ROUNDS)]
    theirs, ours = (sorted(column)[ROUNDS // 2] for column in zip(*counts))
    report("unchanged Windows node, WinRM requests, plain tasks / ours", theirs / ours, 3, True, f"{theirs} / {ours}")


if __name__ == "__main__":
    main()
