"""Usage: python tests/bench [NAME...]

Runs each benchmark in a fresh lab of its own. A missed goal is printed, and the others still run.
"""

import subprocess
import sys
from pathlib import Path

PARTS = {
    "control_planes": "hypershift",
    "fleet": "cluster",
    "mirror": "hypershift",
    "windows_nodes": "windows,logging",
    "hardware_scrape": "baremetal",
    "systemd_collection": "systemd",
    "log_throughput": "",  # needs no cluster
    "log_cost": "logging",
}

failed = False
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}", flush=True)
    script = Path(__file__).with_name(f"{name}.py")
    lab = [sys.executable, "-m", "lab", "run", "--parts", PARTS[name], *([] if PARTS[name] else ["--bare"])]
    failed |= bool(subprocess.run([*lab, "--", sys.executable, script]).returncode)
sys.exit(failed)
