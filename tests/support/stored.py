"""Usage, in a lab with real fluentd: python -m support.stored VERSION [buffers|installation]

Runs a release, and keeps what it wrote in tests/stored/VERSION. Every later release must open those files, so
they are made once and never edited. Credentials, our own Ruby and the packed programs are left out.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from lab import hypershift, windows
from lab import logging as store
from lab.api import Api, manifest
from lab.demo import ROLES
from lab.world import wait_for
from support import ROOT, releases
from support.everything import ONE_NODE
from support.playbooks import play
from support.windows import home

FOLDER = ROOT / "tests/stored"
RELEASES = [FOLDER / version for version in releases.COMMITS]
SINCE_0_2_0 = RELEASES[1:]  # which brought forwarders, rendering and the compressed record
SETTINGS = {
    "windows_monitoring_port": 9300,
    "windows_monitoring_tls": True,
    "windows_logging_extra_files": [r"C:\shop\*.txt"],
    "hypershift_metrics_set": "SRE",
    "systemd_exporter_units": ["kubelet", "crio"],
    "baremetal_hw_alert_duration": "7d",
}
POD_LOG = "var/log/pods/shop_web_0001/iis/0.log"


def pod_line(text):
    return f"2026-02-02T14:14:03.5Z stdout F {text}\n"


def _keep_config_maps(items, folder):
    folder.mkdir(parents=True)
    for item in items:
        metadata = {key: item["metadata"][key] for key in ("name", "namespace", "labels", "annotations")}
        kept = {"apiVersion": "v1", "kind": "ConfigMap", **item, "metadata": metadata}
        (folder / f"{metadata['name']}.json").write_text(json.dumps(kept, indent=1) + "\n")


def _keep_node(folder):
    """fluentd is stopped with one line delivered and one in its buffer."""
    state = home("win-a", "windows_logging") / "state"
    windows.append("win-a", POD_LOG, pod_line("delivered"))
    wait_for(lambda: store.records("message:delivered"), "the first line")
    with store.outage():
        windows.append("win-a", POD_LOG, pod_line("buffered"))
        wait_for(lambda: json.loads((state / "status.json").read_text())["failing"], "a failed delivery")
        windows.run("win-a", "net stop fluentdwinsvc")
        wait_for(lambda: "finished" in next(state.glob("log/*.log")).read_text(), "fluentd to stop")
    left_out = shutil.ignore_patterns("credentials", "tls.*", "plugins", "log")
    shutil.copytree(home("win-a", ""), folder / "node", ignore=left_out)
    shutil.copy(windows.drive("win-a") / POD_LOG, folder / "pod.log")


def _keep_rendered(folder, release):
    play("render", env=release, blindspot_roles="all", blindspot_render_dir=str(folder), **SETTINGS)
    for file in folder.rglob("configmap.*.yaml"):
        if re.search(r"\.pyz:|blindspot.openshift/source:", file.read_text()):
            file.unlink()


def _keep_compressed_record(folder, release):
    """Many rules in a few control planes fill the record as a hundred control planes would."""
    api = Api()
    for plane in hypershift.PLANES:
        model = api.get("PrometheusRule", "master-rules", plane.namespace)
        for number in range(4):
            text = f"Rule {number} of {plane.name} has a long description. " * 50
            rules = [{"alert": f"Rule{one}", "expr": "up < 0", "annotations": {"text": text}} for one in range(70)]
            content = {
                "annotations": model["metadata"]["annotations"],
                "spec": {"groups": [{"name": "g", "rules": rules}]},
            }
            api.apply(manifest("PrometheusRule", f"rules-{number}", plane.namespace, **content))
    play("reconcile", env=release, blindspot_roles="hypershift_metrics", blindspot_wait=False)
    record = api.get("ConfigMap", "blindspot-hypershift-metrics", "openshift-config")
    assert "state.json.gz" in record["binaryData"]
    _keep_config_maps([record], folder)


def keep_installation(folder, release):
    api = Api()
    play("install", ONE_NODE, env=release, blindspot_roles="all", **SETTINGS)
    names = [f"blindspot-{role.replace('_', '-')}" for role in ROLES.values()]
    _keep_config_maps([api.get("ConfigMap", name, "openshift-config") for name in names], folder / "records")
    baselines = api.list("ConfigMap", labels="blindspot.openshift/hardware-baseline")
    _keep_config_maps([item for item in baselines if item.get("binaryData")], folder / "baselines")
    _keep_node(folder)
    _keep_rendered(folder / "rendered", release)
    _keep_compressed_record(folder / "compressed", release)


def with_own_code(release):
    """The environment in which Python imports that release's plugins and its tests' helpers."""
    stage = release["ANSIBLE_COLLECTIONS_PATH"].partition(":")[0]
    environment = {**os.environ, "PYTHONPATH": f"{stage}:{stage}/ansible_collections/blindspot/openshift/tests"}
    environment.pop("KUBECONFIG", None)  # the LokiStack is one in memory
    return environment


def keep_buffers(folder, release):
    script = ROOT / "tests/support/stored_buffers.py"
    releases.run(sys.executable, "-P", script, folder / "buffers", env=with_own_code(release))


def main(version, *parts):
    release = releases.released(version, Path(tempfile.mkdtemp()))
    keepers = {"buffers": keep_buffers, "installation": keep_installation}
    for part in parts or keepers:
        keepers[part](FOLDER / version, release)


if __name__ == "__main__":
    main(*sys.argv[1:])
