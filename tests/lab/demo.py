"""Installs everything in a fresh lab, verifies it, and shows the data that arrived."""

import os
import subprocess
import sys

from lab import session

ROLES = {
    "windows": "windows_monitoring",
    "logging": "windows_logging",
    "hypershift": "hypershift_metrics",
    "systemd": "systemd_exporter",
    "baremetal": "baremetal_hw",
}


def main():
    parts = [part for part in os.environ["LAB_PARTS"].split(",") if part in ROLES]
    if "windows" not in parts:
        parts = [part for part in parts if part != "logging"]
    roles = "all" if len(parts) == len(ROLES) else ",".join(ROLES[part] for part in parts)
    quiet = {**os.environ, "ANSIBLE_DISPLAY_SKIPPED_HOSTS": "no"}
    for playbook in ("install", "verify"):
        command = ["ansible-playbook", f"blindspot.openshift.{playbook}", "-i", os.environ["LAB_INVENTORY"]]
        if playbook == "install":
            command += ["-e", f"blindspot_roles={roles}"]
        print(f"\n$ {' '.join(command)}", flush=True)
        if subprocess.run(command, env=quiet, stdin=subprocess.DEVNULL).returncode:
            return 1
    for part in parts:
        print(f"\nWhat arrived from {ROLES[part]}:")
        session.part(part).demo()
    return 0


if __name__ == "__main__":
    sys.exit(main())
