"""Keeps each Prometheus' files in step with the operator, real or stand-in, and makes it reload."""

import base64
import functools
import gzip
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import requests
import yaml

from lab.api import Api
from lab.monitoring import operator, triggers

CONFIG = "/etc/prometheus/config_out/prometheus.env.yaml"
URL_ANNOTATION = "lab/url"


def folder_of(name):
    """What the Prometheus called `name` sees as /etc/prometheus."""
    return Path(os.environ["LAB_DIR"], f"prometheus-{name}", "etc")


class _StandIn:
    """Renders only when the real operator would, and like it reads Secrets and ConfigMaps from the API server."""

    def __init__(self):
        self.api, self.last = Api(), {}

    def __call__(self, prometheus, cache):
        name, noticed = prometheus["metadata"]["name"], triggers.noticed(prometheus, cache)
        if name not in self.last or self.last[name][0] != noticed:
            cluster = SimpleNamespace(list=cache.list, get=functools.cache(self.api.get))
            rendering = operator.Rendering(prometheus, cluster)
            config = yaml.dump(rendering.config, Dumper=yaml.CSafeDumper).encode()
            self.last[name] = noticed, {CONFIG: config, **rendering.files}
        return self.last[name][1]


def _from_real_operator(prometheus, cache):
    name, namespace = "prometheus-" + prometheus["metadata"]["name"], prometheus["metadata"]["namespace"]
    config = cache.get("Secret", name, namespace)
    if not config:
        return {}
    files = {CONFIG: gzip.decompress(base64.b64decode(config["data"]["prometheus.yaml.gz"]))}
    for number in range(3):
        assets = cache.get("Secret", f"{name}-tls-assets-{number}", namespace) or {}
        files.update(
            {f"{operator.CERTS}/{key}": base64.b64decode(data) for key, data in assets.get("data", {}).items()}
        )
        rules = cache.get("ConfigMap", f"{name}-rulefiles-{number}", namespace) or {}
        folder = f"{operator.RULES}/{name}-rulefiles-{number}"
        files.update({f"{folder}/{key}": text.encode() for key, text in rules.get("data", {}).items()})
    return files


class Reloader:
    def __init__(self, cache):
        self.cache, self.loaded, self.urls = cache, {}, {}
        self.source = _from_real_operator if shutil.which("prometheus-operator") else _StandIn()

    def __call__(self):
        wanted = {name: {CONFIG: b"{}"} for name in self.urls}  # one whose object is gone does nothing
        for prometheus in self.cache.list("Prometheus"):
            name = prometheus["metadata"]["name"]
            self.urls[name] = prometheus["metadata"]["annotations"][URL_ANNOTATION]
            try:
                wanted[name] = self.source(prometheus, self.cache)
            except operator.RejectedError as error:
                print(f"Keeping the last configuration of {name}: {error}", flush=True)
                wanted[name] = None
        for name, files in wanted.items():
            if files and files != self.loaded.get(name):
                self._write(name, files)
                requests.post(f"{self.urls[name]}/-/reload", timeout=60).raise_for_status()
                self.loaded[name] = files

    def _write(self, name, files):
        root = folder_of(name)
        wanted = {root / os.path.relpath(path, "/etc/prometheus"): data for path, data in files.items()}
        for stale in {*root.glob("certs/*"), *root.glob("rules/*/*")} - set(wanted):
            stale.unlink()
        for path, data in wanted.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = root / "draft"  # a scrape may be reading the certificate
            draft.write_bytes(data.replace(b"$(SHARD)", b"0").replace(b"$(POD_NAME)", f"prometheus-{name}-0".encode()))
            draft.replace(path)
