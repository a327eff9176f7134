"""Installs everything in a fresh lab, verifies it, and shows the data that arrived."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from lab import loki, session, toolchain
from lab.api import Api

REPORT = toolchain.ROOT / "dist/verify.html"
ROLES = {
    "windows": "windows_monitoring",
    "logging": "windows_logging",
    "hypershift": "hypershift_metrics",
    "systemd": "systemd_exporter",
    "baremetal": "baremetal_hw",
}
# The programs that the lab cannot install by itself.
HOW_TO_INSTALL = {
    "fluentd": (  # It needs Ruby 3.2 or newer, and Debian 12 has 3.1.
        "{conda} create --yes --prefix ~/fluentd --channel conda-forge ruby=3.4 c-compiler make",
        "{conda} run --prefix ~/fluentd gem install fluentd --version 1.19.3 \\",
        "  --install-dir ~/fluentd/lib/ruby/gems/3.4.0 --bindir ~/fluentd/bin",
        'export PATH="$PATH:$HOME/fluentd/bin"',
    ),
    "loki": (
        "curl --fail --location --remote-name \\",
        "  https://github.com/grafana/loki/releases/download/v3.6.0/loki-linux-amd64.zip",
        "unzip loki-linux-amd64.zip",
        "sudo install loki-linux-amd64 /usr/local/bin/loki",
    ),
}


def advice(running):
    """How to replace each stand-in that these parts of the lab use."""
    used = {"fluentd": "windows" in running and {"logging", "loki"} & set(running), "loki": "loki" in running}
    conda, lines = Path(toolchain.conda_program() or "conda").name, []
    for program, commands in HOW_TO_INSTALL.items():
        if used[program] and not shutil.which(program):
            lines += ["", f"A stand-in took the place of {program}. To use the real one next time, run:"]
            lines += [f"  {command.format(conda=conda)}" for command in commands]
    return lines


def main():
    running = os.environ["LAB_PARTS"].split(",")
    by_part = {part: role for part, role in ROLES.items() if part in running}
    if "loki" in running:  # the store of today's clusters
        loki.move_in(Api())
        by_part = {**{part: role for part, role in by_part.items() if part != "logging"}, "loki": ROLES["logging"]}
    parts = [part for part in by_part if "windows" in running or by_part[part] != ROLES["logging"]]
    roles = "all" if len(parts) == len(ROLES) else ",".join(by_part[part] for part in parts)
    REPORT.parent.mkdir(exist_ok=True)
    quiet = {**os.environ, "ANSIBLE_STDOUT_CALLBACK": "blindspot.openshift.brief"}
    for playbook in ("install", "status", "verify"):
        command = ["ansible-playbook", f"blindspot.openshift.{playbook}", "-i", os.environ["LAB_INVENTORY"]]
        if playbook == "install":
            command += ["-e", f"blindspot_roles={roles}"]
        elif playbook == "verify":
            command += ["-e", f"blindspot_verify_html={REPORT}"]
        print(f"\n$ {' '.join(command)}", flush=True)
        if subprocess.run(command, env=quiet, stdin=subprocess.DEVNULL).returncode:
            return 1
    for part in parts:
        print(f"\nWhat arrived from {by_part[part]}:")
        session.part(part).demo()
    print(f"\nThe findings of verify are also in {REPORT}", *advice(running), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
