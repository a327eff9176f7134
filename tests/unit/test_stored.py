"""What each release wrote into a cluster and onto a node opens whole in this tree."""

import json
from types import SimpleNamespace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware import baseline
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware.history import History
from ansible_collections.blindspot.openshift.plugins.module_utils._core import run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import record
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import snapshots
from support import stored

pytestmark = pytest.mark.parametrize("release", stored.RELEASES, ids=lambda folder: folder.name)


@pytest.mark.parametrize("role", run.ROLES)
def test_a_record(release, role):
    item = json.loads((release / "records" / f"{record.reference(role).name}.json").read_text())
    item["metadata"]["resourceVersion"] = "1"
    opened = record.read(SimpleNamespace(get=lambda ref: item), role)
    assert (opened.release, opened.text) == (release.name, item["data"]["record.json"])
    assert opened.kinds
    assert record.applyset_id(role) in item["metadata"]["labels"].values()


@pytest.mark.parametrize("role", run.WINDOWS_ROLES)
def test_how_a_node_was_before_us(release, role):
    text = (release / "node" / role / snapshots.ORIGINAL).read_text()
    opened = snapshots.read(SimpleNamespace(texts={"file": text}), "file", "node")
    assert json.loads(snapshots.text_of(opened)) == json.loads(text)


def test_the_hardware_baselines(release):
    shards = [json.loads(path.read_text()) for path in (release / "baselines").iterdir()]
    hosts = {key: text for shard in shards for key, text in baseline.decode(shard).items()}
    assert "openshift-machine-api/worker-0" in hosts
    for text in hosts.values():
        assert json.loads(History(json.loads(text)).text()) == json.loads(text)
