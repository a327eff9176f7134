"""Usage, in a lab without further parts: python tests/bench/fleet.py [COUNT...]

The playbooks on many Windows nodes, beside a play with one trivial task on the same hosts.
"""

import os
import sys
from pathlib import Path

import yaml

from support import playbooks, simulated_nodes
from support.measuring import cost, operations, quieten, report, report_operations, rewound

FOLDER = Path(os.environ["TMPDIR"])
REGISTERED = {"windows_monitoring_install": False}


def beside_a_trivial_task(count):
    play = {"hosts": "windows", "gather_facts": False, "tasks": [{"ansible.builtin.debug": {}}]}
    (FOLDER / "trivial.yml").write_text(yaml.safe_dump([play]))
    with rewound():
        inventory = simulated_nodes.join(FOLDER, count)
        ours = playbooks.command("windows_monitoring", inventory=inventory, blindspot_wait=False, **REGISTERED)
        first, theirs, again = map(cost, (ours, playbooks.command(FOLDER / "trivial.yml", inventory=inventory), ours))
    for what, spent in (("first run", first), ("rerun", again)):
        figures = f"{spent.seconds:.1f} s / {theirs.seconds:.1f} s; {spent.mebibytes:.0f} MiB"
        report(
            f"{count} registered nodes, {what} / one trivial task", spent.seconds / theirs.seconds, 2.5, False, figures
        )


def each_playbook(role, count, **variables):
    with rewound():
        return operations(role, simulated_nodes.join(FOLDER, count), simulated_nodes.environment(FOLDER), **variables)


def main(*counts):
    quieten()
    for count in map(int, counts or (200, 1000)):
        beside_a_trivial_task(count)
    if not counts:
        small, large = (each_playbook("windows_monitoring", count, **REGISTERED) for count in (2, 200))
        report_operations("2 -> 200 registered nodes", small, large, 100)
        given = {"need_monitoring": ("install", "verify"), **simulated_nodes.logging()}  # for its certificate
        small, large = (each_playbook("windows_logging", count, **given) for count in (2, 50))
        report_operations("windows_logging on 2 -> 50 simulated nodes", small, large, 25)


if __name__ == "__main__":
    main(*sys.argv[1:])
