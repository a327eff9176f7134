"""Usage, in a lab with the baremetal part: python tests/bench/hardware_scrape.py

How the playbook and the collector grow from 500 to 5,000 hosts. A scrape is timed beside Prometheus' timeout, and
beside prometheus_client rendering the same series, which is what an ordinary collector does for each scrape.
"""

import statistics
import time
from types import SimpleNamespace

from prometheus_client import generate_latest
from prometheus_client.parser import text_string_to_metric_families

from lab.api import Api
from lab.baremetal.hosts import NAMESPACE
from lab.world import wait_for
from support import hardware, playbooks, programs
from support.measuring import ROUNDS, cost, median, report, report_growth

TIMEOUT = 10  # Prometheus' default, which the ServiceMonitor keeps
OPTIONS = {"blindspot_wait": False, "baremetal_hw_daemon": False}


def seconds(work):
    began = time.monotonic()
    work()
    return time.monotonic() - began


def one_install(api, count):
    """The playbook's cost, the collector's figures, and its page."""
    playbook = cost(playbooks.command("baremetal_hw", **OPTIONS))
    api.delete("ServiceMonitor", hardware.COLLECTOR, NAMESPACE)  # the lab's Prometheus would scrape every 2 s
    pod = hardware.pod_of(api, hardware.COLLECTOR)
    start = seconds(lambda: wait_for(lambda: len(hardware.baselines(api)) >= count, "the baselines", 900, 1))
    status, page = hardware.scrape(pod)
    assert status == 200
    scrape = statistics.median(seconds(lambda: hardware.scrape(pod)) for _ in range(5))
    figures = {"first baseline, s": start, "scrape, s": scrape, "MiB": programs.peak_memory(pod)}
    hardware.play("uninstall")
    return playbook, figures, page


def measure(api, count):
    costs, figures, pages = zip(*(one_install(api, count) for _ in range(ROUNDS)))
    return median(costs), {name: statistics.median(one[name] for one in figures) for name in figures[0]}, pages[0]


def main():
    api = Api()
    hardware.add_hosts(range(500))
    small_playbook, small, _page = measure(api, 500)
    hardware.add_hosts(range(500, 5000))
    large_playbook, large, page = measure(api, 5000)
    report_growth("500 -> 5,000 hosts, playbook", small_playbook, large_playbook)
    for name, value in large.items():
        what = f"500 -> 5,000 hosts, collector, growth in {name}"
        report(what, value / small[name], 11, False, f"{small[name]:.2f} -> {value:.2f}")
    families = list(text_string_to_metric_families(page))
    peer = statistics.median(
        seconds(lambda: generate_latest(SimpleNamespace(collect=lambda: families))) for _ in range(ROUNDS)
    )
    figures = f"{sum(len(family.samples) for family in families)} series; prometheus_client renders in {peer:.2f} s"
    report("5,000 hosts, scrape / timeout", large["scrape, s"] / TIMEOUT, 0.33, False, figures)


if __name__ == "__main__":
    main()
