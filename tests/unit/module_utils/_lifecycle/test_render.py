"""Rendering, and the playbooks' view of a cluster in which another tool applies the result."""

import base64
import json
import os
from dataclasses import replace

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import Ref
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.agent.objects import RECEIVER_SECRET
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.lifecycle import Lifecycle
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.render import render
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.render_folder import INDEX, RenderFolder
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import rendered_nodes, roster
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.nodes import Node
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.feature import Monitoring
from ansible_collections.blindspot.openshift.plugins.plugin_utils._features import CLUSTER_FEATURES
from ansible_collections.blindspot.openshift.plugins.plugin_utils._programs import code_of
from support.memory_cluster import MemoryCluster, no_code
from support.planning import plan

SYSTEMD, PLANES, HARDWARE = "systemd_exporter", "hypershift_metrics", "baremetal_hw"
POD = {"containers": [{"name": "operator"}], "volumes": [{"name": "node-exporter-textfile"}]}
CLUSTER = [
    manifest("v1", "Namespace", "openshift-machine-api", labels={"openshift.io/cluster-monitoring": "true"}),
    manifest("metal3.io/v1alpha1", "BareMetalHost", "worker", "openshift-machine-api"),
    manifest("apps/v1", "Deployment", "operator", "hypershift", spec={"template": {"spec": POD}}),
    manifest("apps/v1", "DaemonSet", "node-exporter", "openshift-monitoring", spec={"template": {"spec": POD}}),
    manifest("apps/v1", "Deployment", "cluster-monitoring-operator", "openshift-monitoring", spec={"replicas": 1}),
    manifest(
        "monitoring.coreos.com/v1", "Prometheus", "k8s", "openshift-monitoring", spec={"image": "p", "version": "3"}
    ),
]
MANAGED = {"mode": "managed", "observatorium_url": "https://o.example.test/receive"}
SWITCH = manifest("v1", "ConfigMap", "cluster-monitoring-config", "openshift-monitoring")


class Git:
    """A folder, and a cluster that cannot be written except by `apply`."""

    def __init__(self, root):
        self.root, self.cluster = root, MemoryCluster(*CLUSTER)

    def lifecycle(self, role, operation, secrets=None, **given):
        run = Run.of("1.0.0", {"operation": operation, "wait": False, "objects": "external"})
        return Lifecycle(CLUSTER_FEATURES[role], self.cluster, run, given, secrets or {}, no_code)

    def render(self, role, own_files=None, **given):
        return render(self.lifecycle(role, "render", **given), RenderFolder(self.root, "id"), own_files or {}, {})

    def files(self):
        return {str(path.relative_to(self.root)): path.read_text() for path in self.root.rglob("*") if path.is_file()}

    def objects(self, folder=None):
        for name in yaml.safe_load(((folder := folder or self.root) / "kustomization.yaml").read_text())["resources"]:
            path = folder / name
            yield from self.objects(path) if path.is_dir() else [yaml.safe_load(path.read_text())]

    def apply(self, *objects):
        for item in objects or self.objects():
            self.cluster.objects[Ref.of(item)] = {**item, "metadata": {**item["metadata"], "resourceVersion": "1"}}


@pytest.fixture
def git(tmp_path):
    return Git(tmp_path / "folder")


def test_the_bytes_are_the_same_before_and_after_they_are_applied_and_no_object_comes_twice(git):
    assert all(git.render(role)["changed"] for role in CLUSTER_FEATURES)
    first, refs = git.files(), list(map(Ref.of, git.objects()))
    assert len(refs) == len(set(refs)) > 40
    git.apply()
    assert [change for role in CLUSTER_FEATURES for change in git.render(role)["changes"]] == []
    assert git.files() == first


def test_a_run_writes_nothing_and_says_what_to_render(git):
    def reminder(**given):
        return " ".join(git.lifecycle(SYSTEMD, "install", **given).change()["warnings"])

    assert "time to render systemd_exporter again: Namespace openshift-systemd-exporter is missing" in reminder()
    git.render(SYSTEMD)
    git.apply()
    assert reminder() == ""
    assert "DaemonSet openshift-systemd-exporter/systemd-exporter is out of date" in reminder(units=["crio"])
    assert "is left over" in reminder(state="absent")


def test_only_install_forgets_the_way_when_the_variable_is_missing():
    operations = ("install", "upgrade", "reconcile", "verify", "uninstall")
    assert [Run(one, "1").leaves_objects(was_external=True) for one in operations] == [False, True, True, True, True]


def test_unwanted_files_go_and_others_stay(git):
    git.render(SYSTEMD)
    git.render(HARDWARE)
    mine = git.root / SYSTEMD / "openshift-systemd-exporter/notes.yaml"
    mine.write_text(next(mine.parent.iterdir()).read_text())
    git.render(SYSTEMD, state="absent")
    assert [name for name in git.files() if name.startswith(SYSTEMD)] == [str(mine.relative_to(git.root))]
    assert yaml.safe_load(git.files()["kustomization.yaml"])["resources"] == [HARDWARE]


def test_a_namespace_that_others_use_stays_in_the_folder_so_that_no_tool_prunes_it(git):
    git.render(SYSTEMD)
    git.apply()
    pruned = "to prune: Namespace openshift-systemd-exporter"
    assert (pruned in git.render(SYSTEMD, state="absent")["summary"]["lines"], list(git.objects())) == (True, [])
    git.apply(manifest("v1", "ConfigMap", "theirs", "openshift-systemd-exporter"))
    result = git.render(SYSTEMD, state="absent")
    assert ("not ours: ConfigMap theirs" in result["warnings"][0], pruned in result["summary"]["lines"]) == (
        True,
        False,
    )
    (namespace,) = git.objects()
    assert "Prune=false" in namespace["metadata"]["annotations"]["argocd.argoproj.io/sync-options"]
    assert (namespace["metadata"]["name"], namespace["metadata"].get("labels")) == ("openshift-systemd-exporter", None)


def test_a_file_of_the_users_is_never_replaced(git):
    git.root.mkdir()
    (git.root / "kustomization.yaml").write_text("mine")
    with pytest.raises(InputError, match="render did not write it"):
        git.render(SYSTEMD)
    assert git.files() == {"kustomization.yaml": "mine"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"cluster": "other"}, "its own blindspot_render_dir"),
        ({"format": 2}, "newer release"),
        ({"files": [f"{SYSTEMD}/../../mine"]}, "outside the folder"),
    ],
)
def test_an_index_that_is_not_this_runs_is_refused(git, change, cause):
    git.render(SYSTEMD)
    (git.root / INDEX).write_text(json.dumps({**json.loads(git.files()[INDEX]), **change}))
    with pytest.raises(InputError, match=cause):
        git.render(SYSTEMD)


def test_a_checkout_with_windows_line_ends_is_unchanged(git):
    git.render(SYSTEMD)
    for name, text in git.files().items():
        assert ":" not in name
        (git.root / name).write_bytes(text.replace("\n", "\r\n").encode())
    assert not git.render(SYSTEMD)["changed"]


def test_a_secret_is_listed_and_not_written_and_the_users_own_is_enough(git):
    result = git.render(PLANES, secrets={"observatorium_token": "hunter2-hunter2"}, **MANAGED)
    (secret,), first = result["secrets"], git.files()
    assert f"{secret['namespace']}/{secret['name']}: token\n" in first[f"{PLANES}/secrets.txt"]
    encoded = base64.b64encode(b"hunter2-hunter2").decode()
    assert not any(word in text for text in first.values() for word in ("hunter2", encoded))
    git.apply()
    git.apply(manifest("v1", "Secret", secret["name"], secret["namespace"], data={"token": encoded}))
    assert not git.render(PLANES, **MANAGED)["changed"]
    assert git.lifecycle(PLANES, "install", **MANAGED).change()["warnings"] == []


def test_the_keys_to_add_hold_nothing_of_the_clusters_text_and_stay_out_of_the_kustomization(git):
    git.apply({**SWITCH, "data": {"config.yaml": "http: {httpProxy: 'http://me:hunter2@proxy'}\n"}})
    git.render(PLANES, set="All")
    git.render(SYSTEMD, mode="sidecar", unmanage_cmo=True)
    shared = {name: yaml.safe_load(text) for name, text in git.files().items() if "_shared/" in name}
    shared = {item["metadata"]["name"]: item for item in shared.values() if item["kind"] != "Kustomization"}
    assert shared["cluster-monitoring-config"]["data"] == {"config.yaml": "enableUserWorkload: true\n"}
    variable = {"name": "METRICS_SET", "value": "All"}
    assert shared["operator"]["spec"] == {
        "template": {"spec": {"containers": [{"name": "operator", "env": [variable]}]}}
    }
    assert shared["cluster-monitoring-operator"]["spec"] == {"replicas": 0}
    assert shared["version"]["spec"]["overrides"][0]["unmanaged"] is True
    assert len(shared["node-exporter"]["spec"]["template"]["spec"]["containers"]) == 1
    assert not set(map(Ref.of, shared.values())) & set(map(Ref.of, git.objects()))


def test_the_record_keeps_the_undo_until_the_owner_has_taken_our_keys_out(git, tmp_path):
    own = tmp_path / "config.yaml"
    own.write_text("enableUserWorkload: no  # not yet\n")

    def render_and_sync(syncs_own_file=True, **given):
        git.render(PLANES, {"cluster-monitoring-config": str(own)}, **given)
        git.apply()
        if syncs_own_file:
            git.apply({**SWITCH, "data": {"config.yaml": own.read_text()}})

    git.apply({**SWITCH, "data": {"config.yaml": own.read_text()}})
    render_and_sync()
    git.apply(manifest("v1", "Secret", RECEIVER_SECRET, "openshift-hypershift-agent", data={"token": "eA=="}))
    assert own.read_text() == "enableUserWorkload: true  # not yet\n"
    render_and_sync(False, **MANAGED)
    assert own.read_text() == "enableUserWorkload: no  # not yet\n"
    assert "still has our keys" in " ".join(git.lifecycle(PLANES, "reconcile").change()["warnings"])
    render_and_sync(**MANAGED)
    render_and_sync(**MANAGED)
    assert git.lifecycle(PLANES, "reconcile").change()["warnings"] == []


@pytest.mark.parametrize("second_name", ["both.yaml", "link.yaml"])
def test_one_file_that_holds_two_config_maps_gets_both_changes(git, tmp_path, second_name):
    own = tmp_path / "both.yaml"
    held = [SWITCH, manifest("v1", "ConfigMap", "sre-metric-set", "hypershift")]
    own.write_text(yaml.safe_dump_all(held))
    (tmp_path / "link.yaml").symlink_to(own)
    own_files = {"cluster-monitoring-config": str(own), "sre-metric-set": str(tmp_path / second_name)}
    git.render(PLANES, own_files, set="SRE")
    switch, metric_set = yaml.safe_load_all(own.read_text())
    assert switch.get("data") == {"config.yaml": "enableUserWorkload: true\n"}
    assert "kubeAPIServer" in metric_set["data"]["config"]
    assert not git.render(PLANES, own_files, set="SRE")["changed"]


OTHER_FILES = {
    "a kustomization": "namespace: a\nconfigMapGenerator:\n  - name: monitoring\n    files: [config.yaml]\n",
    "a list of resources": "resources: [config.yaml]\n",
    "a chart's values": "replicas: 2\nhttp: {port: 80}\n",
    "a JSON patch": "- {op: remove, path: /data}\n",
    "prose": "Ask the platform team.\n",
}


@pytest.mark.parametrize("text", OTHER_FILES.values(), ids=OTHER_FILES)
@pytest.mark.parametrize("name", ["cluster-monitoring-config", "sre-metric-set", "hypershift-operator-install-flags"])
def test_a_file_that_is_neither_a_manifest_nor_the_config_maps_text_is_refused(git, tmp_path, name, text):
    git.apply(manifest("multicluster.openshift.io/v1", "MultiClusterEngine", "engine"))
    own = tmp_path / "mine.yaml"
    own.write_text(text)
    with pytest.raises(InputError, match=rf"mine\.yaml is neither .*{name}.* blindspot_render_merge"):
        git.render(PLANES, {name: str(own)}, set="SRE")
    assert (own.read_text(), git.root.exists()) == (text, False)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cluster-monitoring-config", "nodeExporter: {}\nofALaterOpenShift: {}\n"),
        ("sre-metric-set", "etcd:\n  - {action: keep, sourceLabels: [__name__], regex: up}\ncvo:\n"),
        ("hypershift-operator-install-flags", "--enable-ci-debug-output"),
    ],
)
def test_a_file_with_the_config_maps_text_alone_is_taken(git, tmp_path, name, text):
    git.apply(manifest("multicluster.openshift.io/v1", "MultiClusterEngine", "engine"))
    git.apply({**SWITCH, "data": {"config.yaml": "ofALaterOpenShift: {}\n"}})
    own = tmp_path / "mine.yaml"
    own.write_text(text)
    git.render(PLANES, {name: str(own)}, set="SRE")
    assert own.read_text().startswith(text)


def test_a_rendered_file_is_not_the_users_own(git):
    git.render(PLANES)
    first = git.files()
    (keys,) = git.root.glob("*/_shared/*cluster-monitoring-config.yaml")
    with pytest.raises(InputError, match="render wrote"):
        git.render(PLANES, {"cluster-monitoring-config": str(keys)})
    assert git.files() == first


@pytest.mark.parametrize("is_dangling", [False, True])
@pytest.mark.parametrize(
    "place",
    [
        f"{SYSTEMD}/openshift-systemd-exporter/daemonset.systemd-exporter.yaml",
        f"{SYSTEMD}/openshift-systemd-exporter",
        SYSTEMD,
        "kustomization.yaml",
        INDEX,
    ],
)
@pytest.mark.parametrize("role", [SYSTEMD, HARDWARE])
def test_a_symbolic_link_in_the_folder_stops_every_role_before_it_writes(git, tmp_path, role, place, is_dangling):
    git.render(SYSTEMD)
    outside = Git(tmp_path / "outside")
    outside.root.mkdir()
    (git.root / place).rename(outside.root / "moved")
    (git.root / place).symlink_to(outside.root / ("missing" if is_dangling else "moved"))
    before = git.files(), outside.files()
    with pytest.raises(InputError, match=f"{place} is a symbolic link"):
        git.render(role, alerts=True)
    assert (git.files(), outside.files()) == before


def test_no_write_goes_through_another_name_of_a_file_outside(git, tmp_path):
    git.render(SYSTEMD)
    outside, own = tmp_path / "outside", tmp_path / "config.yaml"
    outside.write_text("theirs")
    own.touch(0o640)
    (git.root / "kustomization.yaml").unlink()
    os.link(outside, git.root / "kustomization.yaml")
    for draft in (git.root / f"{INDEX}.new", tmp_path / ".config.yaml.new"):
        draft.symlink_to(outside)
    git.render(PLANES, {"cluster-monitoring-config": str(own)})
    assert (outside.read_text(), own.read_text()) == ("theirs", "enableUserWorkload: true\n")
    assert own.stat().st_mode & 0o777 == 0o640


def test_the_folder_itself_may_be_a_link_and_hold_links_of_the_users(git, tmp_path):
    (tmp_path / "real").mkdir()
    git.root.symlink_to(tmp_path / "real")
    (git.root / "README.md").symlink_to(tmp_path / "elsewhere")
    assert git.render(SYSTEMD)["changed"]


def test_an_object_that_another_tool_made_first_is_no_obstacle(git):
    git.apply(manifest("v1", "Namespace", "openshift-systemd-exporter"))
    git.apply(manifest("v1", "ServiceAccount", "systemd-exporter", "openshift-systemd-exporter"))
    assert "ServiceAccount openshift-systemd-exporter/systemd-exporter exists" in git.render(SYSTEMD)["warnings"][0]
    (namespace,) = [item for item in git.objects() if item["kind"] == "Namespace"]
    assert "Prune=false" in namespace["metadata"]["annotations"]["argocd.argoproj.io/sync-options"]


def test_check_mode_writes_no_file(git):
    lifecycle = replace(git.lifecycle(SYSTEMD, "render"), check_mode=True)
    assert render(lifecycle, RenderFolder(git.root, "id"), {}, {})["changed"]
    assert not git.root.exists()


def render_nodes(git, names, limited, **given):
    """Returns the port of each node that the folder is for."""
    run = Run.of("1.0.0", {"operation": "render", "limited": limited})
    jobs = [plan(Monitoring, "render", name=name, node=Node(name, f"192.0.2.{ord(name)}"), **given) for name in names]
    render(Lifecycle(Monitoring(jobs), git.cluster, run), RenderFolder(git.root, "id"), {}, {})
    state = rendered_nodes.RenderedNodes.read(git.root / Monitoring.role).state
    return {name: entry["port"] for name, entry in roster.entries(state).items()}


def test_a_limited_render_keeps_the_other_nodes_as_they_were_rendered(git):
    assert render_nodes(git, "abc", False, port=1) == {"a": 1, "b": 1, "c": 1}
    assert render_nodes(git, "a", True, port=2) == {"a": 2, "b": 1, "c": 1}
    assert render_nodes(git, "b", True, absent=True) == {"a": 2, "c": 1}
    assert render_nodes(git, "a", False, port=2) == {"a": 2}


def test_a_limited_render_drops_no_node_from_a_folder_of_release_0_2_0(git):
    render_nodes(git, "ab", False)
    (git.root / Monitoring.role / rendered_nodes.FILE).unlink()
    subsets = [{"addresses": [{"targetRef": {"name": name}} for name in "ab"]}]
    (git.root / Monitoring.role / "openshift-windows/endpoints.windows-exporter.yaml").write_text(
        yaml.safe_dump({"subsets": subsets})
    )
    with pytest.raises(InputError, match="has b, but not their settings"):
        render_nodes(git, "a", True)
    assert render_nodes(git, "ab", True, port=2) == {"a": 2, "b": 2}


def test_a_program_is_rendered_line_by_line_and_its_libraries_stand_apart(git):
    render(replace(git.lifecycle(SYSTEMD, "render"), program=code_of), RenderFolder(git.root, "id"), {}, {})
    (own,) = [text for text in git.files().values() if "def main(" in text]
    assert max(map(len, own.splitlines())) < 200
    libraries = [item["metadata"]["annotations"] for item in git.objects() if "binaryData" in item]
    assert "jeepney" in [one["blindspot.openshift/library"] for one in libraries]
    assert all(one[f"blindspot.openshift/{key}"] for one in libraries for key in ("version", "sha256", "licence"))
