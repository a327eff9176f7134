"""Usage: python tests/bench [NAME...]

Runs each benchmark in a fresh lab of its own. A missed goal is printed, and the others still run.
"""

import subprocess
import sys
from pathlib import Path

PARTS = {
    "control_planes": "hypershift",
    "mirror": "hypershift",
    "windows_nodes": "windows,logging",
    "hardware_scrape": "baremetal",
    "systemd_collection": "systemd",
    "log_throughput": "logging,loki",
    "log_cost": "logging",
}

failed = False
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}", flush=True)
    script = Path(__file__).with_name(f"{name}.py")
    failed |= bool(
        subprocess.run(
            [sys.executable, "-m", "lab", "run", "--parts", PARTS[name], "--", sys.executable, script]
        ).returncode
    )
sys.exit(failed)
