"""A node's log folders with fluentd following them, for tests and benchmarks in the lab."""

import json
import os
import re
import signal
import subprocess
import time
import uuid
from pathlib import Path

from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import Cluster
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.config import arguments, render
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.folder import synchronize
from lab import fluentd
from lab import logging as store
from lab.world import wait_for
from support.forwarding import routing
from support.pipelines import read_pipeline

INDICES = "/app-*,infra-*,project.*,.operations.*,.orphaned.*"
STAMP = "2026-02-02T14:14:03.123456789-05:00"


def cri(*lines):
    """CRI lines from their ends, such as `stdout F text`."""
    return b"".join(STAMP.encode() + b" " + (it if isinstance(it, bytes) else it.encode()) + b"\n" for it in lines)


def fresh(*messages, age=0):
    """CRI lines of this moment, as Loki refuses old ones."""
    now = time.time_ns() - age * 10**9
    stamp = f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(now // 10**9))}.{now % 10**9:09}Z"
    return "".join(f"{stamp} stdout F {message}\n" for message in messages)


def pod_log(namespace="shop", pod="web", uid="uid-1", container="app"):
    return f"log/pods/{namespace}_{pod}_{uid}/{container}/0.log"


class Node:
    """It has a host name of its own, by which its records are found."""

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.hostname = settings.get("hostname", f"node-{uuid.uuid4().hex[:8]}")
        self.process = None
        self.settings = {
            "hostname": self.hostname,
            "config_dir": f"{folder}/config-a",
            "state_dir": f"{folder}/state",
            "log_root": f"{folder}/log",
            "old_log_root": f"{folder}/k",
            "event_channels": [],
        }
        self.configure(**settings)

    def __enter__(self):
        return self

    def __exit__(self, failure=None, *_):
        self.stop()
        if failure or "PYTEST_CURRENT_TEST" in os.environ:  # a fixture is not told of its test's failure
            print(self.output()[-4000:], end="")

    def configure(self, **settings):
        self.settings.update(settings)
        own = {name: value for name, value in self.settings.items() if name not in ("forwarder", "secrets")}
        spec, secrets = map(self.settings.get, ("forwarder", "secrets"))
        get = Cluster.connect({}).get if "KUBECONFIG" in os.environ else None
        self.pipeline = read_pipeline(own, spec and routing(spec, secrets, get, "Security" in own["event_channels"]))
        self.config = Path(self.pipeline.config_dir)
        synchronize(self.config, render(self.pipeline), check_mode=False)

    def command(self):
        return [*fluentd.command(), *arguments(str(self.config))]

    def start(self, *wrapper, **environment):
        with open(self.folder / "output", "ab") as output:
            self.process = subprocess.Popen(
                [*wrapper, *self.command()],
                stdout=output,
                stderr=output,
                env={**os.environ, **environment},
                start_new_session=True,
            )

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(60)
            self.process = None

    def output(self):
        file = self.folder / "output"
        return file.read_text(errors="replace") if file.exists() else ""

    def append(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        with open(file, "ab") as stream:
            stream.write(content if isinstance(content, bytes) else content.encode())
        return file

    def status(self):
        return json.loads(Path(self.pipeline.status_file).read_text())

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process = None

    def usage(self):
        """The worker's CPU seconds, peak MiB and open files."""
        process = Path("/proc", str(self.status()["pid"]))
        ticks = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:13]))
        peak = int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]) / 1024
        return ticks / os.sysconf("SC_CLK_TCK"), peak, len(list((process / "fd").iterdir()))

    def wait(self, condition, what, timeout=60):
        def check():
            if self.process.poll() is not None:
                raise RuntimeError(f"fluentd exited:\n{self.output()[-3000:]}")
            return condition()

        return wait_for(check, what, timeout)

    def wait_for_status(self, condition):
        return self.wait(lambda: condition(status := self.status()) and status, "the status file")


class LogNode(Node):
    """One that sends to the lab's OpenSearch. Its records are deleted at the end."""

    def __init__(self, folder, **settings):
        files = {"es_ca_cert": "LAB_STORE_CA", "es_client_cert": "LAB_STORE_CERT", "es_client_key": "LAB_STORE_KEY"}
        login = {name: Path(os.environ[variable]).read_text() for name, variable in files.items()}
        super().__init__(folder, **{"es_host": store.ADDRESS, **login, **settings})

    def __exit__(self, *failure):
        super().__exit__(*failure)
        self.count()  # refreshes: a deletion sees only what a search would
        store.request("POST", f"{INDICES}/_delete_by_query?conflicts=proceed&refresh&scroll_size=10000", self._query())

    def count(self, **fields):
        store.request("POST", f"{INDICES}/_refresh")
        return store.request("POST", f"{INDICES}/_count", self._query(**fields))["count"]

    def records(self, at_least=0, **fields):
        """The matching records in the order in which they were read, each with its `_index`."""
        self.wait(lambda: self.count(**fields) >= at_least, f"{at_least} records with {fields}")
        search = {**self._query(**fields), "size": 10_000, "sort": [{"openshift.sequence": {"unmapped_type": "long"}}]}
        records = []
        while hits := store.request("POST", f"{INDICES}/_search", search)["hits"]["hits"]:
            records += [{**hit["_source"], "_index": hit["_index"]} for hit in hits]
            search["search_after"] = hits[-1]["sort"]
        return records

    def messages(self, at_least=0, **fields):
        return [record["message"] for record in self.records(at_least, **fields)]

    def _query(self, **fields):
        """In a field's name, two underscores stand for a dot."""
        terms = [{"term": {name.replace("__", "."): value}} for name, value in fields.items()]
        return {"query": {"bool": {"filter": [{"term": {"hostname": self.hostname}}, *terms]}}}
