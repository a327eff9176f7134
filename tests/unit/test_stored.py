"""What each release wrote into a cluster and onto a node opens whole in this tree."""

import base64
import gzip
import json
import shutil
from types import SimpleNamespace

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware import baseline
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware.history import History
from ansible_collections.blindspot.openshift.plugins.module_utils._core import roles
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import record
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.render_folder import (
    INDEX,
    ArgoFiles,
    RenderFolder,
)
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import snapshots
from ansible_collections.blindspot.openshift.plugins.plugin_utils._tables import variables_of
from support import stored

each_release, since_0_2_0 = (
    pytest.mark.parametrize("release", folders, ids=lambda folder: folder.name)
    for folders in (stored.RELEASES, stored.SINCE_0_2_0)
)


def read_record(item, role):
    item["metadata"]["resourceVersion"] = "1"
    return record.read(SimpleNamespace(get={record.reference(role): item}.get), role)


@each_release
@pytest.mark.parametrize("role", roles.ROLES)
def test_a_record(release, role):
    item = json.loads((release / "records" / f"{record.reference(role).name}.json").read_text())
    opened = read_record(item, role)
    assert (opened.release, opened.text) == (release.name, item["data"]["record.json"])
    assert opened.kinds
    assert record.applyset_id(role) in item["metadata"]["labels"].values()
    entries = opened.state["nodes"].values() if role in roles.WINDOWS_ROLES else [opened.state]
    (given,) = [entry["given"] for entry in entries]
    assert {f"{role}_{name}" for name in given} >= {name for name in stored.SETTINGS if name.startswith(role)}
    assert given.keys() <= variables_of(role).options.keys()


@since_0_2_0
def test_a_compressed_record(release):
    item = json.loads((release / "compressed/blindspot-hypershift-metrics.json").read_text())
    opened = read_record(item, "hypershift_metrics")
    assert opened.release == release.name
    assert opened.state == json.loads(gzip.decompress(base64.b64decode(item["binaryData"]["state.json.gz"])))
    assert json.loads(opened.manifest()["data"]["record.json"]) == json.loads(item["data"]["record.json"])


@since_0_2_0
@pytest.mark.parametrize("role", roles.CLUSTER_ROLES)
def test_a_rendered_record(release, role):
    (file,) = release.glob(f"rendered/{role}/openshift-config/configmap.{record.reference(role).name}.yaml")
    item = yaml.safe_load(file.read_text())
    opened = read_record(item, role)
    assert (opened.is_external, opened.text) == (True, item["data"]["record.json"])


@since_0_2_0
def test_each_file_of_a_rendered_folder_is_known_as_ours(release, tmp_path):
    root = shutil.copytree(release / "rendered", tmp_path / "folder")
    cluster = json.loads((root / INDEX).read_text())["cluster"]
    for role in roles.ROLES:
        texts = {str(path.relative_to(root / role)): path.read_text() for path in (root / role).rglob("*.*")}
        assert RenderFolder(root, cluster).synchronize(role, texts, True, ArgoFiles("", "")) == [
            "write argocd/application.yaml"
        ]
    for role in roles.ROLES:
        assert RenderFolder(root, cluster).synchronize(role, {}, False, ArgoFiles("", ""))
    assert {path.name for path in root.iterdir()} == {INDEX, "kustomization.yaml", "argocd"}


@each_release
@pytest.mark.parametrize("role", roles.WINDOWS_ROLES)
def test_how_a_node_was_before_us(release, role):
    text = (release / "node" / role / snapshots.ORIGINAL).read_text()
    opened = snapshots.read(SimpleNamespace(texts={"file": text}), "file", "node")
    assert json.loads(snapshots.text_of(opened)) == json.loads(text)


@each_release
def test_the_hardware_baselines(release):
    shards = [json.loads(path.read_text()) for path in (release / "baselines").iterdir()]
    hosts = {key: text for shard in shards for key, text in baseline.decode(shard).items()}
    assert "openshift-machine-api/worker-0" in hosts
    for text in hosts.values():
        assert json.loads(History(json.loads(text)).text()) == json.loads(text)
