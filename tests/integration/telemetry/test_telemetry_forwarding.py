"""Real Prometheus scrapes awkward series and remote-writes them. Its own queries say what should have arrived."""

import hashlib
import itertools
import json
import random
import re
import shutil
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift import sre_config
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.components import BY_KEY
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.metrics_sets import MetricsSet
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry import allow_list, remote_write
from lab.world import wait_for
from support import reference

VALUES = ["", "a", "A", "b", "a;b", ";", "a.b", "axb", "a|b", "$1", "$(A)", "a\nb", "\n", 'q"\\', "é", "yes", "(a"]
PATTERNS = ["", ".*", ".+", "a|b", "a.b", r"a\.b", "^a$", "(?i)a", "(?s)a.b", "[^;]*", ".*;.*", r"\$(1|\(A\))", "a|"]
PATTERNS += [r"\Qa|b\E", "[[:alpha:]]+", r"\pL", r"\(a", r"[$(A)]+"]


def as_prometheus_spells_it(value):
    """prometheus-operator's translation, which omits what is empty."""
    if isinstance(value, list):
        return [as_prometheus_spells_it(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key): as_prometheus_spells_it(item)
        for key, item in value.items()
        if item != ""
    }


def exposition(series):
    def line(labels):
        pairs = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in labels.items() if key != "__name__"]
        return f"{labels['__name__']}{{{','.join(pairs)}}} 1\n"

    return "".join(map(line, series)).encode()


@contextmanager
def http_server(answer):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; version=0.0.4")  # Prometheus 3 does not guess
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def prometheus(folder, config):
    assert shutil.which("prometheus"), "run this in the lab, with the part prometheus_tools"
    folder.mkdir()
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    flags = [f"--web.listen-address={address}", "--web.enable-remote-write-receiver", "--log.level=warn"]
    with subprocess.Popen(["prometheus", *flags], cwd=folder) as process:
        try:
            wait_for(lambda: process.poll() is not None or requests.get(f"http://{address}/-/ready").ok, "Prometheus")
            assert process.poll() is None, "Prometheus refused its configuration"
            yield f"http://{address}"
        finally:
            process.kill()


def await_scrapes(url, count):
    def succeeded():
        answer = requests.post(f"{url}/api/v1/query", data={"query": f"sum_over_time(up[5m]) >= {count}"})
        return answer.json()["data"]["result"]

    wait_for(succeeded, f"{count} scrapes")


def stored(url, selector, without=()):
    """Unlike a query, this also finds the series of a target whose last scrape was late."""
    answer = requests.post(f"{url}/api/v1/series", data={"match[]": selector})
    assert answer.ok, f"{selector}: {answer.text}"
    return {frozenset(pair for pair in one.items() if pair[0] not in without) for one in answer.json()["data"]}


def scrape(target, job="source", **fields):
    return {"job_name": job, "scrape_interval": "1s", "static_configs": [{"targets": [target]}], **fields}


def check_forwarding(folder, series, cases):
    """Each case is a list of selectors. It gets its own queue, which adds the label `case` as its last step."""
    with ExitStack() as stack:
        target = stack.enter_context(http_server(lambda _: (200, exposition(series))))
        receiver = stack.enter_context(prometheus(folder / "receiver", {}))
        queues = [
            {
                "url": f"{receiver}/api/v1/write",
                "queue_config": {"batch_send_deadline": "200ms", "max_shards": 1},
                "metadata_config": {"send": False},
                "write_relabel_configs": [
                    *as_prometheus_spells_it(remote_write.telemetry_relabel_configs(selectors)),
                    {"target_label": "case", "replacement": str(number)},
                ],
            }
            for number, selectors in enumerate(cases)
        ]
        config = {"scrape_configs": [scrape(target)], "remote_write": queues}
        sender = stack.enter_context(prometheus(folder / "sender", config))
        await_scrapes(sender, 2)
        expected = [set().union(*(stored(sender, selector) for selector in selectors)) for selectors in cases]
        # What a queue sends wrongly arrives with the first scrape, so after a later one nothing more can come.
        await_scrapes(sender, 4)
        for number, selectors in enumerate(cases):

            def arrived(number=number):
                return stored(receiver, f'{{case="{number}"}}', without=["case"])

            with suppress(TimeoutError):
                wait_for(lambda number=number: arrived() >= expected[number], "the series", 30)
            assert arrived() == expected[number], selectors
        return expected


def test_generated_selectors_forward_what_they_select(tmp_path):
    chance = random.Random(4)

    def matcher():
        label, operator = chance.choice(["x", "x", "y", "y", "absent"]), chance.choice(["=", "!=", "=~", "!~"])
        return f"{label}{operator}{json.dumps(chance.choice(PATTERNS if '~' in operator else VALUES))}"

    def selector():
        name = chance.choice(
            ['__name__="m"', '__name__="m:n"', '__name__=~"(?i)M.*"', '__name__=~".+",__name__!="m"', 'job="source"']
        )
        return "{" + ",".join([name, *(matcher() for _ in range(chance.randint(0, 3)))]) + "}"

    series = [{"__name__": name, "x": x, "y": y} for name, x, y in itertools.product(["m", "m:n"], VALUES, VALUES[::4])]
    cases = [[], ["m"], ['{x!=""}']]
    cases += [[f"m{{x={json.dumps(value)}}}"] for value in VALUES]
    cases += [[f"m{{x{chance.choice('=!')}~{json.dumps(pattern)}}}"] for pattern in PATTERNS]
    cases += [[selector() for _ in range(chance.randint(1, 3))] for _ in range(50)]
    expected = check_forwarding(tmp_path, series, cases)
    assert sum(0 < len(selected) < len(series) for selected in expected) > 60


def test_real_allow_lists_forward_what_they_select(tmp_path):
    cases = [allow_list.read(path.read_text()) for path in sorted(reference("hypershift/telemetry").iterdir())]
    series = []
    for text in sorted(set().union(*cases)):
        # The lists are plain enough to be read without the code under test.
        pairs = re.findall(r'(\w+)=~?"([^"]*)"', text)
        hit = {label: value.split("|")[-1].replace(".*", "x") for label, value in pairs}
        series += [hit, {**hit, "extra": "a;b"}]
        series += [{**hit, label: near} for label in hit for near in (f"{hit[label]}x", f"x{hit[label]}")]
        series += [{**hit, label: ""} for label in hit if label != "__name__"]
    expected = check_forwarding(tmp_path, series, cases)
    assert cases
    assert all(2 * len(case) <= len(selected) < len(series) for case, selected in zip(cases, expected))


def test_the_entry_sends_only_series_with_an_id_in_bodies_that_telemeter_takes(tmp_path):
    def noise(seed):  # 640 characters that do not compress
        return "".join(hashlib.sha512(f"{seed}.{part}".encode()).hexdigest() for part in range(5))

    series = [{"__name__": "cluster_version", "_id": "one", "image": noise(number)} for number in range(600)]
    series += [{"__name__": "cluster_version"}, {"__name__": "other", "_id": "one"}]
    sizes = []
    with ExitStack() as stack:
        receiver = stack.enter_context(prometheus(tmp_path / "receiver", {}))

        def relay(body):
            sizes.append(len(body))
            return requests.post(f"{receiver}/api/v1/write", data=body).status_code, b""

        url = f"http://{stack.enter_context(http_server(relay))}"
        entry = as_prometheus_spells_it(remote_write.entry(["cluster_version"], "secret", url))
        entry["authorization"]["credentials"] = remote_write.token("id", "credential")
        target = stack.enter_context(http_server(lambda _: (200, exposition(series))))
        stack.enter_context(
            prometheus(tmp_path / "sender", {"scrape_configs": [scrape(target)], "remote_write": [entry]})
        )
        wait_for(lambda: len(sizes) > 10 and len(stored(receiver, "cluster_version")) >= 600, "two scrapes to be sent")
        assert len(stored(receiver, '{job="source"}')) == len(stored(receiver, 'cluster_version{_id="one"}')) == 600
    assert max(sizes) < 128 * 1024


def test_a_followed_sre_configuration_still_keeps_telemetry(tmp_path):
    followed = sre_config.read("""
        kubeAPIServer:
        - {action: Drop, sourceLabels: [__name__], regex: "^(apiserver_request_total|dropped)$"}
        - {action: keep, sourceLabels: [__name__, le], separator: "@", regex: "bucket@1|dropped@"}
        - {action: labeldrop, regex: noise}
    """)
    steps = MetricsSet("SRE", followed=followed).relabelings(BY_KEY["kubeAPIServer"])
    series = [{"__name__": name} for name in ("apiserver_request_total", "dropped", "other")]
    series += [{"__name__": "bucket", "le": le, "noise": "x"} for le in "12"]
    with http_server(lambda _: (200, exposition(series))) as target:
        config = {"scrape_configs": [scrape(target, metric_relabel_configs=as_prometheus_spells_it(steps))]}
        with prometheus(tmp_path / "prometheus", config) as url:
            await_scrapes(url, 1)
            kept = stored(url, '{job="source",__name__!~"up|scrape_.+"}', without=["job", "instance"])
    assert kept == {
        frozenset({("__name__", "apiserver_request_total")}),
        frozenset({("__name__", "bucket"), ("le", "1")}),
    }
