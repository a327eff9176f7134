"""One story, in order, for the roles whose parts this lab has: the manual's page on GitOps, followed as it stands."""

import base64
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from lab import hypershift, monitoring, windows
from lab import logging as store
from lab.api import manifest
from lab.hypershift import cmo
from lab.world import wait_for
from support import docs, everything, playbooks
from support import hypershift as planes
from support.playbooks import api_writes, broken, dump
from support.windows import fresh

PARTS = os.environ.get("LAB_PARTS", "").split(",")
ROLES = everything.running_roles()
PAGE, FOLDER, OWN_FILE = "2-tasks/gitops.md", Path("clusters/prod/blindspot"), Path("clusters/prod/monitoring.yaml")
SERIES = {
    "windows_monitoring": 'windows_exporter_build_info{instance="win-a"}',
    "windows_logging": 'blindspot_logs_delivered_total{instance="win-a"}',
    "hypershift_metrics": "hypershift_fleet_hostedclusters",
    "systemd_exporter": 'systemd_service_restart_total{name="kubelet.service"}',
    "baremetal_hw": "baremetal_hw_system_info",
}
MONITORING = f"""\
# Reviewed by the platform team.
apiVersion: v1
kind: ConfigMap
metadata: {{name: cluster-monitoring-config, namespace: {monitoring.NAMESPACE}}}
data:
  config.yaml: |
    # Two weeks are enough.
    prometheusK8s:
      retention: 15d
---
apiVersion: v1
kind: ConfigMap
metadata: {{name: user-workload-monitoring-config, namespace: {cmo.NAMESPACE}}}
"""
HAS_PLANES = "hypershift_metrics" in ROLES
# Windows takes most of the time, so the story with all five roles is one of the slow tests.
pytestmark = [pytest.mark.lab("monitoring"), *([pytest.mark.slow] if "windows_monitoring" in ROLES else [])]


def example(heading, number):
    return docs.blocks(PAGE, heading)[number][1]


def shell(command):
    done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    return done.stdout


def run(name, **options):
    return playbooks.play(name, inventory="hosts.ini", **options)


def files():
    return {path: path.read_text() for path in Path("clusters").rglob("*") if path.is_file()}


def apply_all():
    shell(example("Render and apply", 2))
    if HAS_PLANES:
        shell(f"kubectl apply --server-side --force-conflicts -f {OWN_FILE}")
    if (FOLDER / "hypershift_metrics/_shared/kustomization.yaml").exists():
        shell(example("Shared objects", 1))


def see_the_data(api):
    for role in ROLES:
        wait_for(lambda role=role: monitoring.query(fresh(SERIES[role])), f"the series of {role}", 180, 1)
    for plane in hypershift.PLANES if HAS_PLANES else ():
        mirror = planes.mirror_namespace(api, plane)
        query = "1 == (" + fresh(f'up{{namespace="{mirror}"}}') + ")"
        wait_for(lambda query=query: monitoring.query(query, os.environ["UWM_URL"]), plane.cluster, 180, 1)
    if "windows_logging" in ROLES:
        word = f"mark{os.urandom(4).hex()}"
        windows.append("win-a", "var/log/kubelet/kubelet.log", f"{word}\n")
        search = {"query": {"term": {"message": word}}}
        wait_for(lambda: store.request("POST", "/infra-*/_count", search)["count"], "the node's line", 90, 1)


def pods(api):
    return {pod["metadata"]["uid"] for pod in api.list("Pod") if "deletionTimestamp" not in pod["metadata"]}


@pytest.fixture(scope="module", autouse=True)
def checkout(api, tmp_path_factory):
    """The page's files, with the lab's first node and its addresses as the inventory."""
    before, monitoring_settings = dump(), [api.get("ConfigMap", *where) for where in (planes.SWITCH, planes.SETTINGS)]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("git"))
        inventory = yaml.safe_load(Path(os.environ["LAB_INVENTORY"]).read_text())
        inventory["windows"]["hosts"].pop("win-b", None)
        Path("hosts.ini").mkdir()
        Path("hosts.ini/lab.yml").write_text(yaml.safe_dump(inventory))
        Path("hosts.ini/group_vars").mkdir()
        variables = example("Render and apply", 0) + example("Shared objects", 0)
        Path("hosts.ini/group_vars/all.yml").write_text(variables.replace("roles: all", f"roles: {','.join(ROLES)}"))
        OWN_FILE.parent.mkdir(parents=True)
        OWN_FILE.write_text(MONITORING)
        yield
        run("uninstall", blindspot_objects="applied")
    if HAS_PLANES:
        api.delete("Secret", "blindspot-telemetry", cmo.NAMESPACE)
        for where, item in zip((planes.SWITCH, planes.SETTINGS), monitoring_settings, strict=True):
            api.delete("ConfigMap", *where)
            if item:
                api.apply(manifest("ConfigMap", *where, data=item.get("data", {})))
    if "windows" in PARTS:
        shutil.rmtree(windows.drive("win-a") / "var/log/kubelet", ignore_errors=True)
    assert dump().keys() - before.keys() == set()


def test_render_changes_nothing_and_writes_the_same_bytes_without_a_secret(api):
    with api_writes() as writes:
        shell(example("Render and apply", 1))
    assert [write for write in writes if "selfsubject" not in write] == []
    first = files()
    assert yaml.safe_load(first[FOLDER / "kustomization.yaml"])["resources"] == sorted(ROLES)
    shutil.rmtree(FOLDER)
    result = run("render")
    assert files() == first
    assert [fragment for fragment in everything.secret_fragments(api) if fragment in "".join(first.values())] == []
    if HAS_PLANES:
        assert "to provide: Secret openshift-user-workload-monitoring/blindspot-telemetry" in result
        assert "the opt-out of clusters-alpha, clusters-beta waits" in result
        assert not (FOLDER / "hypershift_metrics/_shared").exists()
        assert first[OWN_FILE] == MONITORING.replace("15d\n", "15d\n    enableUserWorkload: true\n")


def test_the_data_flows_after_kubectl_and_install_and_after_kubectl_again(api):
    apply_all()
    by_programs = ("Endpoints", "Secret", "ConfigMap", "ServiceMonitor")  # the mirror labels its monitors
    rendered = {key: item for key, item in dump().items() if key[0] not in by_programs}
    shell(example("Render and apply", 3))
    assert {key: item for key, item in dump().items() if key in rendered} == rendered
    see_the_data(api)
    shell(f"kubectl diff --server-side -k {FOLDER}")
    filled = {key: item for key, item in dump().items() if key[0] in ("Endpoints", "Secret")}
    apply_all()
    assert {key: item for key, item in dump().items() if key in filled} == filled
    see_the_data(api)


@pytest.mark.lab("hypershift")
def test_the_opt_out_and_the_remote_write_come_with_a_later_render(api):
    pull_secret = api.get("Secret", "pull-secret", "openshift-config")["data"][".dockerconfigjson"]
    claims = {
        "authorization_token": json.loads(base64.b64decode(pull_secret))["auths"]["cloud.openshift.com"]["auth"],
        "cluster_id": api.get("ClusterVersion", "version")["spec"]["clusterID"],
    }
    token = base64.b64encode(json.dumps(claims).encode()).decode()
    api.delete("Secret", "blindspot-telemetry", cmo.NAMESPACE)
    api.apply(manifest("Secret", "blindspot-telemetry", cmo.NAMESPACE, stringData={"token": token}))
    wait_for(lambda: "render again later" not in run("render", blindspot_roles="hypershift_metrics"), "all data", 120)
    assert "# Two weeks are enough." in OWN_FILE.read_text() and "remoteWrite" in OWN_FILE.read_text()
    apply_all()
    run("install", blindspot_roles="hypershift_metrics")
    for plane in hypershift.PLANES:
        planes.await_scraped_once(api, plane)


def test_the_playbooks_find_nothing_to_do():
    with api_writes() as writes:
        results = [run(name) for name in ("install", "render")]
    assert [(result.changed, "time to render" in result) for result in results] == [(0, False)] * 2
    assert [write for write in writes if "selfsubject" not in write] == []
    hops = playbooks.verify(inventory="hosts.ini")
    assert [hop["state"] for hop in hops if hop["hop"] in ("objects", "render")] == ["ok"] * 2 * len(ROLES)


def test_verify_and_reconcile_say_when_the_cluster_has_changed(api):
    if HAS_PLANES:
        where, role = ("etcd", hypershift.PLANES[0].namespace), "hypershift_metrics"
        original = api.get("ServiceMonitor", *where)["spec"]
        change = {"endpoints": [{**one, "interval": "3s"} for one in original["endpoints"]]}
        api.patch("ServiceMonitor", *where, {"spec": change})
        undo = ("ServiceMonitor", *where, {"spec": original})
    else:
        role, original = "windows_monitoring", api.get("Node", "win-a")["status"]["addresses"]
        api.patch(
            "Node",
            "win-a",
            None,
            {"status": {"addresses": [{"type": "InternalIP", "address": "192.0.2.19"}]}},
            "/status",
        )
        undo = ("Node", "win-a", None, {"status": {"addresses": original}}, "/status")
    try:
        hops = playbooks.verify(inventory="hosts.ini", blindspot_roles=role, fails=None)
        assert ("cluster", "render") in broken(hops, "warning")
        with api_writes() as writes:
            assert f"It is time to render {role} again" in run("reconcile", blindspot_roles=role)
        assert [write for write in writes if "selfsubject" not in write and "blindspot-windows-mon" not in write] == []
    finally:
        api.patch(*undo)
        assert "time to render" not in run("reconcile", blindspot_roles=role)


def test_the_installation_moves_to_the_playbooks_and_back_without_a_restart(api):
    running, rendered = pods(api), files()
    assert "take over" in run("install", blindspot_objects="applied", blindspot_wait=False)
    assert run("install", blindspot_objects="applied", blindspot_wait=False).changed == 0
    run("render")
    assert files() == rendered
    apply_all()
    assert "hand over" in run("install")
    assert pods(api) == running
    see_the_data(api)

    run("render", systemd_exporter_alerts=True, windows_monitoring_alerts=True)
    assert files() != rendered
    apply_all()  # which would conflict with a field that we still owned


@pytest.mark.slow
@pytest.mark.lab("hypershift", "systemd", "baremetal")
def test_the_other_modes_move_without_a_conflict_too():
    modes = {
        "hypershift_metrics_mode": "managed",
        "hypershift_metrics_guest_push": True,
        "systemd_exporter_mode": "sidecar",
        "systemd_exporter_unmanage_cmo": True,
        "baremetal_hw_update_hosts": True,
        "blindspot_render_merge": {},
    }
    run("install", blindspot_objects="applied", **modes)
    run("render", **modes)
    shell(example("Render and apply", 2))
    assert "time to render" not in run("install", **modes)
    assert run("reconcile").changed == 0
