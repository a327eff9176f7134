"""Usage, in a lab with the logging part: python tests/bench/log_throughput.py

Lines a second from a pod's file into the store: our pipeline, beside the least that fluentd's own plugins can do.
A run is timed from fluentd's opening of the file to the store's last record, so Ruby's start does not count.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from lab import logging as store
from support.log_node import LogNode, pod_log

GOAL = 0.7
# No parsing, no added fields and no IDs, with the same TLS, chunks and flush threads as ours.
BARE = """
<source>
  @type tail
  tag bare
  path {folder}/log/pods/*/*/*.log
  pos_file {folder}/bare.pos
  read_from_head true
  skip_refresh_on_startup true
  refresh_interval 1
  <parse>
    @type none
  </parse>
</source>
<match bare>
  @type opensearch
  scheme https
  host {host}
  ssl_verify false  # it cannot verify a certificate that lacks the address
  client_cert {cert}
  client_key {key}
  index_name app-write
  reload_connections false
  request_timeout 60
  <buffer>
    @type file
    path {folder}/bare-buffer
    chunk_limit_size 8m
    chunk_limit_records 5000
    flush_interval 1
    flush_thread_count 3
    flush_thread_interval 0.2
    flush_thread_burst_interval 0.01
  </buffer>
</match>
"""


def log_lines(count):
    return "".join(
        f"2026-02-02T14:14:{number // 10_000 % 60:02}.{number % 10_000:04}00000-05:00 stdout F "
        f"INFO request {number} GET /api/orders/{number * 7919 % 100_003} answered 200 in {number % 97} ms\n"
        for number in range(count)
    )


def indexed():
    return store.request("GET", "/app-bench/_stats/indexing")["_all"]["primaries"]["indexing"]["index_total"]


def point_alias(source, target):
    alias = {"alias": "app-write"}
    actions = [{"remove": {"index": source, **alias}}, {"add": {"index": target, "is_write_index": True, **alias}}]
    store.request("POST", "/_aliases", {"actions": actions})


def measure(kind, count):
    """Each run gets an empty index."""
    store.request("PUT", "/app-bench")
    point_alias("app-000001", "app-bench")
    with tempfile.TemporaryDirectory() as folder:
        node = LogNode(folder)
        try:
            if kind == "bare":
                login = {"cert": os.environ["LAB_STORE_CERT"], "key": os.environ["LAB_STORE_KEY"]}
                Path(node.config, "fluentd.conf").write_text(BARE.format(folder=folder, host=store.ADDRESS, **login))
            node.append(pod_log(), log_lines(count))
            node.start()
            node.wait(lambda: "following tail of" in node.output(), "fluentd to open the file")
            began = time.monotonic()
            node.wait(lambda: indexed() >= count, "the last record", timeout=600)
            return count / (time.monotonic() - began)
        finally:
            node.stop()
            point_alias("app-bench", "app-000001")
            store.request("DELETE", "/app-bench")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not shutil.which("fluentd"):
        sys.exit("fluentd is not on PATH: the log pipeline was not measured.")
    rates = {"ours": [], "bare": []}
    for kind in [*rates] * 2:
        measure(kind, options.lines)  # until then, the store's compiler takes more time than its indexing
    for number in range(options.rounds):
        for kind in sorted(rates, reverse=bool(number % 2)):
            rates[kind].append(measure(kind, options.lines))
    for kind, values in rates.items():
        runs = " ".join(f"{value:,.0f}" for value in values)
        print(f"{kind}: {statistics.median(values):,.0f} lines/s (median of {runs})")
    ratio = statistics.median(rates["ours"]) / statistics.median(rates["bare"])
    fastest = max(rates["ours"]) / max(rates["bare"])
    print(f"ours / bare: {ratio:.0%} (goal: {GOAL:.0%}); fastest runs: {fastest:.0%}; load {os.getloadavg()[0]:.1f}")
    return ratio < GOAL


if __name__ == "__main__":
    sys.exit(main())
