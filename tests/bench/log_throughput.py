"""Usage: python tests/bench/log_throughput.py [--rounds N] [--lines N] [WORK...]

The node's own CPU time for each line, from the pods' files into a receiver that discards. The peer is Fluent Bit, if it
is on PATH. The time is that of all of a collector's processes, less what they used to start.
"""

import argparse
import contextlib
import json
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, NamedTuple

import fluent_bit
from discarding import MARK, Discarding

from lab.world import wait_for
from support.forwarding import output, spec_with
from support.log_node import Node, fresh, pod_log
from support.pod_api import PodApi

PODS, QUIET_PODS, QUIET_SECONDS = 100, 250, 30
FILTERS = [
    {"type": "drop", "drop": [{"test": [{"field": ".level", "matches": "^(debug|trace)$"}]}]},
    {"type": "prune", "prune": {"in": [".kubernetes.annotations", ".kubernetes.namespace_labels"]}},
    {"type": "openshiftLabels", "openshiftLabels": {"site": "east"}},
]
FIELDS = {
    "loki": {"tenantKey": "bench"},
    "elasticsearch": {"index": "app-write", "version": 8},
    "splunk": {"authentication": {"token": {"secretName": "splunk", "key": "hec"}}},
}


def request(number):
    return [f"stdout F INFO {MARK} {number} GET /api/orders/{number * 7919 % 100_003} answered 200 in {number % 97} ms"]


def json_request(number):
    fields = {"level": "info", "msg": MARK, "path": f"/api/orders/{number}", "status": 200, "user": {"id": number}}
    return [f"stdout F {json.dumps(fields)}"]


def stack_trace(number):
    frames = [f"   at Shop.Orders.Step{step}(Int32 id) in C:\\src\\Orders.cs:line {step}" for step in range(9)]
    return [f"stdout F {line}" for line in (f"System.InvalidOperationException: {MARK} {number}", *frames)]


def long_line(number):
    """Of 100 kB, in the pieces that containerd writes."""
    return [f"stdout P INFO {MARK} {number} ", *[f"stdout P {'lorem ipsum ' * 1365}"] * 6, f"stdout F {'x' * 1700}"]


class Work(NamedTuple):
    kind: str = "loki"
    record: Callable = request  # the CRI lines of one, without their times
    filters: tuple = ()
    weight: int = 1  # the ordinary lines that one record stands for
    unit: str = "line"
    settings: tuple = ()  # the node's


WORKS = {
    "loki": Work(),
    **{kind: Work(kind) for kind in ("elasticsearch", "otlp", "http", "splunk", "syslog")},
    "masks": Work(settings=(("masks", ["cards", "passwords"]),)),
    "transformer": Work(settings=(("record_transformer", [{"record": {"site": "east"}}]),)),
    "parse": Work(record=json_request, filters=({"type": "parse"},)),
    "traces": Work(record=stack_trace, filters=({"type": "detectMultilineException"},), weight=10, unit="10 lines"),
    "long": Work(record=long_line, weight=500, unit="line of 100 kB"),
}


def processes(pid):
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(one for child in children.split() for one in processes(child))]


def cpu_seconds(pid):
    """A process's CPU clock, which also counts the threads that have ended."""
    return sum(time.clock_gettime((~int(one) << 3) | 2) for one in processes(pid))


def peak_mib(pid):
    """Of the largest process."""
    statuses = (Path(f"/proc/{one}/status").read_text() for one in processes(pid))
    return max(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) / 1024


@contextlib.contextmanager
def ours(folder, api, receiver, work):
    own = output(work.kind, url=receiver.url, **FIELDS.get(work.kind, {}))
    spec = spec_with(own, filters=[*work.filters, *FILTERS], refs=["application"])
    with Node(
        folder, forwarder=spec, secrets={"splunk": {"hec": "token"}}, **api.settings, **dict(work.settings)
    ) as node:
        node.start()
        yield node.process.pid


@contextlib.contextmanager
def peer(folder, api, receiver, _work):
    with fluent_bit.start(folder, api, receiver.port) as process:
        try:
            yield process.pid
        finally:
            process.kill()


def write(folder, pod, text):
    file = folder / pod_log(pod=pod)
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as stream:
        stream.write(text)


@contextlib.contextmanager
def running(collector, work):
    """Yields once a first line has arrived."""
    with tempfile.TemporaryDirectory() as scratch, PodApi(scratch) as api, Discarding(work.kind) as receiver:
        for name in ("first", *(f"web-{number}" for number in range(QUIET_PODS))):
            api.add("shop", name, app="web", tier="front", version="1.0")
        write(Path(scratch), "first", fresh(MARK))
        with collector(Path(scratch), api, receiver, work) as pid:
            wait_for(lambda: receiver.lines, "the first line")
            yield Path(scratch), receiver, pid


def backlog(collector, work, lines):
    """The microseconds for each record, and the peak MiB."""
    each, minute = max(lines // work.weight // PODS, 1), time.strftime("%Y-%m-%dT%H:%M", time.gmtime())
    text = "".join(f"{minute}:00.{number:09}Z {line}\n" for number in range(each) for line in work.record(number))
    with running(collector, work) as (folder, receiver, pid):
        for number in range(PODS):
            write(folder / "draft", f"web-{number}", text)
        before = cpu_seconds(pid)
        for pod in (folder / "draft/log/pods").iterdir():
            pod.rename(folder / "log/pods" / pod.name)
        wait_for(lambda: receiver.lines > each * PODS, "the last line", 900, 0.05)
        return (cpu_seconds(pid) - before) * 1e6 / (each * PODS), peak_mib(pid)


def verdict(value, must, goal):
    return f"must: {must}, {'met' if value <= must else 'missed'}; goal: {goal}, {'met' if value <= goal else 'missed'}"


def medians(runs):
    return [statistics.median(figures) for figures in zip(*runs)]


def compare(names, lines, rounds):
    """The collectors take turns, so that other work on the machine weighs on all alike."""
    runs = {(ours, name): [] for name in names}
    if "loki" in names and shutil.which("fluent-bit"):
        runs = {(peer, "loki"): [], **runs}
    elif "loki" in names:
        print("fluent-bit is not on PATH: our figures have no peer.")
    for _ in range(rounds):
        for (collector, name), figures in runs.items():
            figures.append(backlog(collector, WORKS[name], lines))
    peer_time, peer_memory = medians(runs.pop((peer, "loki"), [(None, None)]))
    for (_, name), figures in runs.items():
        own_time, own_memory = medians(figures)
        print(f"{name}: {own_time:,.1f} µs for each {WORKS[name].unit}; {own_memory:.0f} MiB at the peak")
        if name == "masks" and (ours, "loki") in runs:
            ratio = own_time / medians(runs[ours, "loki"])[0]
            print(
                f"  CPU time, with both masks / without: {ratio:.2f} (must: 1.5, {'met' if ratio <= 1.5 else 'missed'})"
            )
        if name == "loki":
            print(f"  peak MiB: {own_memory:.0f} ({verdict(own_memory, 94, 75)})")
        if name == "loki" and peer_time:
            print(
                f"  CPU time, ours / Fluent Bit's: {own_time / peer_time:.2f} ({verdict(own_time / peer_time, 1, 0.5)})"
            )
            print(f"  Fluent Bit: {peer_time:.1f} µs; {peer_memory:.0f} MiB at the peak")


def quiet_pods():
    with running(ours, WORKS["loki"]) as (folder, receiver, _):
        began, before = time.monotonic(), receiver.requests
        for second in range(QUIET_SECONDS):
            for number in range(QUIET_PODS):
                time.sleep(max(began + second + number / QUIET_PODS - time.monotonic(), 0))
                write(folder, f"web-{number}", fresh(f"{MARK} at {time.time():.3f}"))
        wait_for(lambda: receiver.lines > QUIET_SECONDS * QUIET_PODS, "the last line")
        rate = (receiver.requests - before) / QUIET_SECONDS
    print(f"quiet: {QUIET_PODS} pods that each write a line a second")
    print(f"  requests a second to Loki: {rate:.0f} ({verdict(rate, 60, 25)})")
    print(f"  the slowest line: {receiver.slowest:.1f} s (must: 10, {'met' if receiver.slowest <= 10 else 'missed'})")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"of {', '.join(WORKS)} and quiet; default: all")
    parser.add_argument("--lines", type=int, default=300_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    names = options.works or [*WORKS, "quiet"]
    if unknown := set(names) - {*WORKS, "quiet"}:
        parser.error(f"no work is called {unknown.pop()}; choose from {', '.join(WORKS)} and quiet")
    if not shutil.which("fluentd"):
        sys.exit("fluentd is not on PATH: the log pipeline was not measured.")
    compare([name for name in names if name in WORKS], options.lines, options.rounds)
    if "quiet" in names:
        quiet_pods()


if __name__ == "__main__":
    main()
