"""What the benchmarks share: timing whole commands, and a quiet cluster that can be rewound."""

import os
import signal
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import requests

from support import playbooks

ROUNDS = 3
ETCD = "http://127.0.0.1:2379/v3/kv"
_EVERY_KEY = {"key": "L3JlZ2lzdHJ5Lw==", "range_end": "L3JlZ2lzdHJ5MA=="}  # from /registry/ to /registry0, in Base64
_MONITORING = ("-m\0lab.monitoring", "prometheus")  # the first forwards the port, and is the service CA
_BYSTANDERS = (*_MONITORING, "-m\0lab.pods", "-m\0lab.hypershift", "kube-controller-manager")


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # of the largest process
    tasks: int


def cost(command, env=None, may_fail=False):
    began = time.monotonic()
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 or (may_fail and "Show the summary" in output), output[-3000:]
    return Cost(time.monotonic() - began, usage.ru_maxrss / 1024, output.count("\nTASK ["))


def median(costs):
    return Cost(*map(statistics.median, zip(*costs)))


def report(what, ratio, goal, at_least, figures):
    verdict = "met" if (ratio >= goal if at_least else ratio <= goal) else "MISSED"
    print(
        f"{what}: {ratio:.2f} (goal: at {'least' if at_least else 'most'} {goal}, {verdict}); {figures}",
        flush=True,
    )


def report_growth(what, small, large):
    for unit, index, goal in (("s", 0, 11), ("MiB", 1, 11), ("tasks", 2, 1)):
        report(
            f"{what}, growth in {unit}",
            large[index] / small[index],
            goal,
            False,
            f"{small[index]:.1f} -> {large[index]:.1f}",
        )


def operations(role, inventory, env=None, need_monitoring=("verify",), **variables):
    """The seconds of each playbook, once. No data flows while the lab is paused, so `verify` ends with findings."""
    given = {"inventory": inventory, "blindspot_roles": role, "blindspot_wait": False, **variables}
    with rewound(), tempfile.TemporaryDirectory() as folder:
        steps = {
            "--check --diff": playbooks.command("install", "--check", "--diff", **given),
            "render": playbooks.command("render", blindspot_render_dir=folder, **given),
            "install": playbooks.command("install", **given),
            "rerun": playbooks.command("install", **given),
            **{name: playbooks.command(name, **given) for name in ("verify", "upgrade", "uninstall")},
        }
        seconds = {}
        for name, command in steps.items():
            if name in need_monitoring:  # or it would time a wait for a paused program
                _signal(_MONITORING, signal.SIGCONT)
            seconds[name] = cost(command, env, name == "verify").seconds
            quieten()
        return seconds


def report_operations(what, small, large, factor):
    for name, seconds in large.items():
        report(
            f"{what}, growth of {name}", seconds / small[name], factor, False, f"{small[name]:.1f} -> {seconds:.1f} s"
        )


def quieten():
    """Pause the lab's controllers, which would compete for the two cores with whoever is being timed."""
    _signal(_BYSTANDERS, signal.SIGSTOP)


def _signal(programs, number):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(FileNotFoundError, ProcessLookupError):
            command = path.read_text()
            if path.parent.name != "1" and any(name in command for name in programs):
                os.kill(int(path.parent.name), number)


@contextmanager
def rewound():
    """Afterwards etcd holds what it held before. Deleting hundreds of namespaces properly takes minutes."""

    def contents():
        pairs, page = {}, {"more": True, "kvs": [_EVERY_KEY]}
        while page.get("more"):  # an answer may have 4 MiB
            query = {**_EVERY_KEY, "key": page["kvs"][-1]["key"], "limit": 100}
            page = requests.post(f"{ETCD}/range", json=query).json()
            pairs.update({pair["key"]: pair["value"] for pair in page["kvs"]})
        return pairs

    before = contents()
    yield
    after = contents()
    steps = [{"requestDeleteRange": {"key": key}} for key in after.keys() - before.keys()]
    steps += [{"requestPut": {"key": key, "value": value}} for key, value in before.items() if after.get(key) != value]
    for start in range(0, len(steps), 50):
        requests.post(f"{ETCD}/txn", json={"success": steps[start : start + 50]}).raise_for_status()
    time.sleep(2)  # for the API server's cache
