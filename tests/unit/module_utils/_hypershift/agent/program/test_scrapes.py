import json
from pathlib import Path

import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.agent import names
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.agent.feature import USUAL_MATERIAL
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.agent.program import scrapes
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.agent.program.files import Files
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.agent.program.status import Delivery
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.metrics_sets import MetricsSet
from support import reference


def monitor(name, owner, **endpoint):
    metadata = {"name": name, "ownerReferences": [{"apiVersion": owner}]}
    return {"kind": "ServiceMonitor", "metadata": metadata, "spec": {"selector": {}, "endpoints": [endpoint]}}


def test_hypershifts_real_monitors_need_only_the_usual_keys(tmp_path):
    items = [yaml.safe_load(path.read_text()) for path in reference("hypershift/control-plane").glob("*monitor.yaml")]
    sources = {(item["kind"], item["metadata"]["name"]): found for item in items if (found := scrapes.source(item))}
    material = {}
    for kind, name, key in USUAL_MATERIAL:
        material.setdefault((kind, name), {})[key] = ""
    plane = scrapes.plane("hcp", "id", sources, material, MetricsSet("SRE"))
    assert (plane.waiting, len(plane.monitors)) == (0, len(sources))
    assert len(sources) > 14
    Files({}, tmp_path / "config.json").store([plane])
    jobs = json.loads((tmp_path / "config.json").read_text())["scrape_configs"]
    files = {Path(path) for job in jobs for field, path in job["tls_config"].items() if field.endswith("_file")}
    assert len({job["job_name"] for job in jobs}) == len(sources) + 1  # the scheduler has two paths
    assert files == set((tmp_path / "keys").iterdir())


def test_a_monitor_cannot_have_the_agent_send_its_own_files():
    item = monitor(
        "x", "hypershift.openshift.io/v1beta1", port="p", bearerTokenFile="/token", tlsConfig={"keyFile": "/token"}
    )
    plane = scrapes.plane("hcp", "id", {("ServiceMonitor", "x"): scrapes.source(item)}, {}, MetricsSet())
    assert len(plane.monitors) == 1
    assert "/token" not in json.dumps(plane)


def test_other_peoples_monitors_are_left_out_and_one_without_its_keys_waits():
    assert scrapes.source(monitor("etcd", "observability.example/v1", port="p")) is None
    item = monitor(
        "etcd", "hypershift.openshift.io/v1beta1", port="p", tlsConfig={"keySecret": {"name": "s", "key": "k"}}
    )
    plane = scrapes.plane("hcp", "id", {("ServiceMonitor", "etcd"): scrapes.source(item)}, {}, MetricsSet())
    assert (plane.monitors, plane.waiting) == ([], 1)


def test_a_new_shard_takes_its_share_and_moves_no_other_plane():
    moves = [(names.shard_of(f"plane-{n}", 4), names.shard_of(f"plane-{n}", 5)) for n in range(500)]
    moved = [after for before, after in moves if before != after]
    assert set(moved) == {4}
    assert 70 < len(moved) < 130


def test_delivery_is_not_fooled_by_a_timestamp_that_moves_despite_errors():
    delivery = Delivery()
    readings = [(0, 0, 1000), (0, 1000, 1001), (5, 1010, 1011), (5, 1010, 1012), (5, 1020, 1021), (5, 1020, 2000)]
    assert [delivery.works(*reading) for reading in readings] == [False, True, False, False, True, False]
