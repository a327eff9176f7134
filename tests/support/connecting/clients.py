"""Our client on the oldest and the newest `kubernetes` that we allow, and the real kubectl."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from lab import cluster, toolchain


class Ours:
    def __init__(self, version, wrap=list):
        """`wrap` may put the command into a sandbox."""
        python, path = sys.executable, os.environ["PYTHONPATH"]
        if version == "oldest":
            python, path = toolchain.python39() / "python", f"{path}:{toolchain.oldest_client()}"
        self._process = subprocess.Popen(
            wrap([python, Path(__file__).with_name("driver.py")]),
            env={"PYTHONPATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __call__(self, folder, environment, *actions, **options):
        attempt = {"environment": _complete(folder, environment), "folder": folder, "options": options}
        print(json.dumps({**attempt, "actions": actions}, default=str), file=self._process.stdin, flush=True)
        outcome = SimpleNamespace(**json.loads(self._process.stdout.readline()))
        assert not outcome.crash, outcome.crash
        return outcome

    def close(self):
        self._process.communicate()


def kubectl(folder, environment, *flags, wrap=list):
    command = wrap([cluster.provision() / "kubectl", "version", *flags])
    environment = _complete(folder, environment)
    return subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)


def _complete(folder, environment):
    return {"PATH": "/usr/bin:/bin", "HOME": str(folder), **{name: str(value) for name, value in environment.items()}}
