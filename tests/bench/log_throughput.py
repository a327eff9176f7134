"""Usage, in a lab with the parts logging and loki: python tests/bench/log_throughput.py

Lines a second from a pod's file into each store: our pipeline, beside the least that fluentd's own plugins can do.
OpenSearch also gets release 0.1.0's pipeline. Loki also gets the bare one with a file of finished records, which shows
what Loki itself allows.
A run is timed from the file's arrival to the store's last record, so Ruby's start does not count.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import requests

from lab import logging as store
from lab import loki
from lab.world import wait_for
from support import releases
from support.forwarding import output, pod_line, records, spec_with
from support.log_node import LogNode, Node, pod_log

# No parsing, no added fields and no IDs, with the same buffer and flush threads as ours.
BARE = """
<system>
  disable_shared_socket true
</system>
<source>
  @type tail
  tag bare
  path {folder}/log/pods/*/*/*.log
  pos_file {folder}/bare.pos
  read_from_head true
  refresh_interval 0.5
  <parse>
    @type none
  </parse>
</source>
<match bare>
  {output}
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
TO_OPENSEARCH = """@type opensearch
  scheme https
  host {host}
  ssl_verify false  # it cannot verify a certificate that lacks the address
  client_cert {LAB_STORE_CERT}
  client_key {LAB_STORE_KEY}
  index_name app-write
  reload_connections false
  request_timeout 60"""
TO_LOKI = f"""@type bare_loki
  endpoint {loki.PLAIN_URL}/loki/api/v1/push
  headers {{"X-Scope-OrgID": "bench"}}
  json_array true
  retryable_response_codes 429"""
# out_http, with the envelope that Loki needs.
BARE_LOKI = """
require 'fluent/plugin/out_http'
class BareLoki < Fluent::Plugin::HTTPOutput
  Fluent::Plugin.register_output('bare_loki', self)
  def format_json_array(_tag, at, record) = %(["#{(at.sec * 10**9) + at.nsec}",#{record['message'].to_json}],)
  def format(...) = super
  def write(chunk) = super
  def create_request(*) = super.tap { _1.body = %({"streams":[{"stream":{"a":"#{$$}"},"values":#{_1.body}}]}) }
end
"""
FIRST_RELEASE = """
import json, pathlib, sys
from ansible_collections.blindspot.openshift.plugins.module_utils._model.log_pipeline import read_pipeline
from ansible_collections.blindspot.openshift.plugins.plugin_utils import _fluentd, _fluentd_folder
pipeline = read_pipeline("", json.loads(sys.argv[1]))
_fluentd_folder.synchronize(pathlib.Path(pipeline.config_dir), _fluentd.render(pipeline), check_mode=False)
"""
FILTERS = [
    {"type": "drop", "drop": [{"test": [{"field": ".level", "matches": "^(debug|trace)$"}]}]},
    {"type": "prune", "prune": {"in": [".kubernetes.annotations", ".kubernetes.namespace_labels"]}},
    {"type": "openshiftLabels", "openshiftLabels": {"site": "east"}},
]
FINISHED = "bare with finished records"
# So that Loki's speed is measured, and not its limits.
UNLIMITED = {"ingestion_rate_mb": 1000, "ingestion_burst_size_mb": 1000, "per_stream_rate_limit": "1GB"}


def log_lines(count):
    minute = time.strftime("%Y-%m-%dT%H:%M", time.gmtime())
    return "".join(
        f"{minute}:{number // 10_000 % 60:02}.{number % 10_000:04}00000Z stdout F "
        f"INFO request {number} GET /api/orders/{number * 7919 % 100_003} answered 200 in {number % 97} ms\n"
        for number in range(count)
    )


def finished_records(lines):
    """Each line as the whole record that we make of it."""
    (record,) = records(spec_with(filters=FILTERS), [pod_line()])
    return "".join(json.dumps({**record, "message": line[40:]}, separators=(",", ":")) + "\n" for line in lines)


def make_bare(node, bare_output):
    Path(node.config, "fluentd.conf").write_text(BARE.format(folder=node.folder, output=bare_output))
    Path(node.config, "plugins/out_bare_loki.rb").write_text(BARE_LOKI)


def make_first_release(node):
    shutil.rmtree(node.config)
    releases.released("0.1.0", node.folder / "release")
    environment = {**os.environ, "PYTHONPATH": str(node.folder / "release")}
    releases.run(sys.executable, "-c", FIRST_RELEASE, json.dumps(node.settings), env=environment)
    # Ours looks for new files as often.
    config = node.config / "fluentd.conf"
    config.write_text(re.sub(r"refresh_interval .*", "refresh_interval 0.5", config.read_text()))
    node.command = lambda: ["fluentd", "-c", config, "-p", node.config / "plugins"]


def timed(node, text, stored):
    draft, file, count = node.append("draft", text), node.folder / pod_log(), text.count("\n")
    file.parent.mkdir(parents=True)
    node.start()
    try:
        node.wait(lambda: "worker is now running" in node.output(), "fluentd to start")
        before, began = stored(), time.monotonic()
        draft.rename(file)
        wait_for(lambda: stored() - before >= count, "the last record", 600, 0.1)
        return count / (time.monotonic() - began)
    finally:
        node.stop()


def point_alias(source, target):
    alias = {"alias": "app-write"}
    actions = [{"remove": {"index": source, **alias}}, {"add": {"index": target, "is_write_index": True, **alias}}]
    store.request("POST", "/_aliases", {"actions": actions})


def into_opensearch(folder, kind, count):
    """Each run gets an empty index."""

    def indexed():
        return store.request("GET", "/app-bench/_stats/indexing")["_all"]["primaries"]["indexing"]["index_total"]

    node = LogNode(folder)
    if kind == "bare":
        make_bare(node, TO_OPENSEARCH.format(host=store.ADDRESS, **os.environ))
    elif kind == "release 0.1.0":
        make_first_release(node)
    store.request("PUT", "/app-bench")
    point_alias("app-000001", "app-bench")
    try:
        return timed(node, log_lines(count), indexed)
    finally:
        point_alias("app-bench", "app-000001")
        store.request("DELETE", "/app-bench")


def into_loki(folder, kind, count):
    def received():
        metrics = requests.get(f"{loki.PLAIN_URL}/metrics", timeout=30).text
        return sum(map(float, re.findall(r'^loki_distributor_lines_received_total\{.*"bench"\} (.*)', metrics, re.M)))

    loki.set_limits(bench={**UNLIMITED, "per_stream_rate_limit_burst": "1GB"})
    spec = spec_with(output("loki", url=loki.PLAIN_URL, tenantKey="bench"), filters=FILTERS, refs=["application"])
    node, text = Node(folder, forwarder=spec), log_lines(count)
    if kind != "ours":
        make_bare(node, TO_LOKI)
    return timed(node, finished_records(text.splitlines()) if kind == FINISHED else text, received)


def compare(title, measure, goals, rounds):
    """`goals` has the least ratio to each peer, or None."""

    def rate(kind):
        with tempfile.TemporaryDirectory() as folder:
            return measure(folder, kind)

    rates = {kind: [] for kind in ("ours", *goals)}
    for kind in [*rates] * 2:
        rate(kind)  # until then, the store's compiler takes more time than its work
    for number in range(rounds):
        for kind in sorted(rates, reverse=bool(number % 2)):
            rates[kind].append(rate(kind))
    ours = statistics.median(rates["ours"])
    for peer, goal in goals.items():
        theirs = statistics.median(rates[peer])
        verdict = f" (goal: {goal:.0%}, {'met' if ours / theirs >= goal else 'missed'})" if goal else ""
        print(f"{title}, ours / {peer}: {ours / theirs:.0%}{verdict}; {ours:,.0f} / {theirs:,.0f} lines/s", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--store", choices=("opensearch", "loki"))
    options = parser.parse_args()
    if not shutil.which("fluentd"):
        sys.exit("fluentd is not on PATH: the log pipeline was not measured.")
    if options.store != "loki":
        # The lab's heap is small, and the breaker counts garbage.
        store.request("PUT", "/_cluster/settings", {"transient": {"indices.breaker.total.limit": "100%"}})
        goals = {"release 0.1.0": 1, "bare": None}
        compare("into OpenSearch", partial(into_opensearch, count=options.lines), goals, options.rounds)
    if not shutil.which("loki"):
        sys.exit("loki is not on PATH: the rate into Loki was not measured.")
    if options.store != "opensearch":
        goals = {"bare": 0.9, FINISHED: None}
        compare("into Loki, with three filters", partial(into_loki, count=options.lines), goals, options.rounds)


if __name__ == "__main__":
    main()
