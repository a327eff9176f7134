"""Real Alertmanager, to which every Prometheus of the lab sends."""

import json
import os

import requests

from lab import sandbox, toolchain
from lab.api import manifest

ADDRESS = "192.0.2.131"
TARGETS = {"name": "lab-alertmanager", "key": "targets.yaml"}  # for additionalAlertManagerConfigs


def provision():
    return toolchain.unpacked("prometheus-alertmanager=0.25*") / "usr"


def alerts(name=None, says="", **labels):
    """The alerts that it holds as firing. `says` is a part of the description."""
    wanted = {**({"alertname": name} if name else {}), **labels}
    answer = requests.get(f"{os.environ['ALERTMANAGER_URL']}/api/v2/alerts", timeout=30)
    found = [alert for alert in answer.json() if wanted.items() <= alert["labels"].items()]
    return [alert for alert in found if says in alert["annotations"].get("description", "")]


def targets_in(namespace):
    targets = json.dumps([{"api_version": "v2", "static_configs": [{"targets": [f"{ADDRESS}:9093"]}]}])
    return manifest("Secret", TARGETS["name"], namespace, stringData={TARGETS["key"]: targets})


def start(world):
    folder = world.path("alertmanager")
    (folder / "config.yml").write_text(json.dumps({"route": {"receiver": "none"}, "receivers": [{"name": "none"}]}))
    world.add_address(ADDRESS)
    options = (f"--config.file={folder}/config.yml", f"--storage.path={folder}", "--cluster.listen-address=")
    program = [provision() / "bin/prometheus-alertmanager", *options, f"--web.listen-address={ADDRESS}:9093"]
    # Debian's build reads its templates from where an installed package has them.
    templates = ("--ro-bind", provision() / "share", "/usr/share")
    world.spawn("alertmanager", *sandbox.command([(folder, folder, True)], *program, last=templates))
    url = f"http://{ADDRESS}:9093"
    world.wait_until_ready("alertmanager", lambda: requests.get(f"{url}/-/ready", timeout=5).ok)
    world.export(ALERTMANAGER_URL=url)
