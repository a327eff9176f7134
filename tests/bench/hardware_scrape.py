"""Usage, in a lab with the baremetal part: python tests/bench/hardware_scrape.py [HOSTS]

The time of one scrape of the hardware collector, beside Prometheus' timeout and beside prometheus_client
rendering the same series, which is what an ordinary collector does for each scrape.
"""

import statistics
import sys
import time
from types import SimpleNamespace

from prometheus_client import generate_latest
from prometheus_client.parser import text_string_to_metric_families

from lab.api import Api
from lab.baremetal.hosts import NAMESPACE
from lab.world import wait_for
from support import hardware

TIMEOUT = 10  # Prometheus' default, which the ServiceMonitor keeps
RUNS = 5


def seconds(work):
    began = time.monotonic()
    work()
    return time.monotonic() - began


def main(count):
    api = Api()
    with hardware.fleet(count):
        hardware.play("install", blindspot_wait=False, baremetal_hw_daemon=False)
        api.delete("ServiceMonitor", hardware.COLLECTOR, NAMESPACE)  # the lab's Prometheus would scrape every 2 s
        try:
            pod = hardware.pod_of(api, hardware.COLLECTOR)
            wait_for(lambda: len(hardware.baselines(api)) >= count, "the baselines", 900, 5)
            status, page = hardware.scrape(pod)
            assert status == 200
            families = list(text_string_to_metric_families(page))
            registry = SimpleNamespace(collect=lambda: families)
            runs = [
                (seconds(lambda: hardware.scrape(pod)), seconds(lambda: generate_latest(registry))) for _ in range(RUNS)
            ]
            memory = hardware.peak_memory(pod)
        finally:
            hardware.play("uninstall")
    ours, peer = map(statistics.median, zip(*runs))
    print(f"{count} hosts, {sum(len(family.samples) for family in families)} series, peak {memory:.0f} MiB")
    print(f"scrape {ours:.2f} s: {ours / TIMEOUT:.3f} of the timeout (goal: under 0.333)")
    print(f"prometheus_client, rendering alone, {peer:.2f} s: {peer / ours:.1f} times as long")
    return ours >= TIMEOUT / 3


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000))
