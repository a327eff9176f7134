"""Usage, in a lab with the part logging: python tests/bench/log_cost.py

What fluentd costs beside a flood, with long lines, with many files, and with a store that takes only small requests.
"""

import shutil
import sys
import tempfile
import time

from support.flood import flood, quiet_line
from support.forwarding import output, spec_with
from support.log_node import LogNode, Node, cri, fresh, pod_log
from support.receiver import receiver

IDLE_SECONDS = 20


def show(title, value, goal, is_met, detail=""):
    print(f"{title}: {value} (goal: {goal}, {'met' if is_met else 'missed'}){detail}", flush=True)


def beside_a_flood(folder):
    with LogNode(folder) as node, flood(node):
        delays = []
        for number in range(10):
            time.sleep(3)
            delays.append(quiet_line(node, number))
    show("a quiet pod's slowest line beside a flood", f"{max(delays):.1f} s", "5 s", max(delays) < 5)


def long_lines(folder):
    with LogNode(folder) as node:
        for _ in range(600):  # in the pieces of 16 kB that containerd writes
            node.append(pod_log(), cri(*[f"stdout P {'x' * 15_625}"] * 31, f"stdout F {'x' * 15_625}"))
        node.start()
        node.wait(lambda: node.count(log_source="container") == 600, "the backlog", 300)
        peak = node.usage()[1]
    show("600 lines of 500 kB, peak MiB", f"{peak:.0f}", "under 300", peak < 300)


def idle(folder, pods, rotated):
    """The share of a core, and the open files."""
    with LogNode(folder) as node:
        for number in range(pods):
            for suffix in ["", *(f".20260202-14140{count}" for count in range(rotated))]:
                node.append(pod_log(pod=f"pod-{number}") + suffix, cri(f"stdout F {suffix}"))
        node.start()
        node.wait(lambda: node.status()["delivered"] > pods * (1 + rotated), "every file", 300)
        time.sleep(12)
        before = node.usage()[0]
        time.sleep(IDLE_SECONDS)
        seconds, _peak, handles = node.usage()
    return (seconds - before) / IDLE_SECONDS, handles


def many_files(folder):
    few, many = idle(f"{folder}/few", 250, 0), idle(f"{folder}/many", 5000, 1)
    for title, own, base, form in zip(("CPU", "open files"), many, few, ("{:.1%}", "{}")):
        detail = f"; {form.format(own)} / {form.format(base)}"
        show(f"idle, 10,000 files / 250, {title}", f"{own / base:.1f}", "at most 3", own <= 3 * base, detail)


def small_requests(folder):
    def seconds(status):
        with receiver() as hook, Node(f"{folder}/{status}", forwarder=spec_with(output("http", url=hook.url))) as node:
            hook.status_for = lambda body: status if len(body) > 200_000 else 200
            node.append(pod_log(), fresh(*range(50_000)))
            node.start()
            node.wait_for_status(lambda status: status["started"])
            began = time.monotonic()
            node.wait(lambda: node.status()["delivered"] > 50_000, "every line", 300)
            return time.monotonic() - began

    busy, too_large = seconds(429), seconds(413)
    print(f"50,000 lines in requests under 200 kB, 429 / 413: {busy / too_large:.1f} times as long; all arrive")


if __name__ == "__main__":
    if not shutil.which("fluentd"):
        sys.exit("fluentd is not on PATH: the log pipeline was not measured.")
    for measure in (beside_a_flood, long_lines, many_files, small_requests):
        with tempfile.TemporaryDirectory() as scratch:
            measure(scratch)
