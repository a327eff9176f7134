"""One story, in order."""

import os
import time

import pytest

from lab import logging as store
from lab import pods, windows
from lab.api import manifest
from lab.pki import Authority
from lab.world import wait_for
from support.playbooks import api_writes, dump
from support.windows import fluentd_starts, home, remote_tasks, service

pytestmark = [pytest.mark.lab("windows", "logging"), pytest.mark.slow]  # Molecule covers the way in brief


def test_check_mode_stores_nothing(play, before):
    assert "install fluent-package 6.0.4" in play("install", "--check", "--diff", "--limit=win-a")
    assert dump() == before
    assert not home("win-a", "windows_logging").exists()


def test_both_nodes_deliver_with_what_the_cluster_offers_and_no_secret_shows(play, api):
    # Any user of a server may make these folders. Real fluentd would stop at either file.
    windows.append("win-a", "etc/fluent/plugin/out_blindspot_store.rb", "abort 'a stray plugin ran'")
    windows.append("win-a", "etc/fluent/conf.d/stray.conf", "<source>\n@type stray\n</source>\n")
    with fluentd_starts("win-a") as started:
        result = play("install", "-vvvv", "--diff")
    assert len(started) == 1, "the stock configuration must never start"
    for node in windows.NODES:
        assert store.records(f"hostname:{node} AND message:started", "infra")
        assert service(node, "fluentdwinsvc")["Start"] == "0x2"
        assert home(node, "windows_logging").stat().st_mode & 0o077 == 0, "icacls did not run"
    for name in ("config-a/credentials/store-client.key", "config-a/credentials/metrics.key", "state/token"):
        assert (home("win-a", "windows_logging") / name).read_text()[-90:-60].strip() not in result


def test_a_rerun_changes_nothing(play):
    with api_writes() as writes, remote_tasks("win-a") as tasks:
        assert play("install").changed == 0
    assert (writes, len(tasks)) == ([], 1)


def test_the_nodes_logs_arrive_with_pod_labels(api):
    spec = {"nodeName": "win-a", "containers": [{"name": "iis", "image": "iis"}]}
    uid = api.apply(manifest("Pod", "web", "default", labels={"app.kubernetes.io/name": "shop"}, spec=spec))[
        "metadata"
    ]["uid"]
    try:
        windows.append(
            "win-a", f"var/log/pods/default_web_{uid}/iis/0.log", "2026-02-02T14:14:03.5-05:00 stdout F frompod\n"
        )
        windows.append(
            "win-b", "var/log/kubelet/kubelet.log", time.strftime("E%m%d %H:%M:%S.000000 4 a.go:1] fromkubelet\r\n")
        )
        windows.append("win-a", "my app/x.txt", "\ufefffromfile µ\r\n", "utf-16-le")
        (pod,) = wait_for(lambda: store.records("message:frompod"), "the pod's line")
    finally:
        api.delete("Pod", "web", "default", gracePeriodSeconds=0)
    assert pod["kubernetes"]["labels"] == {"app_kubernetes_io_name": "shop"}
    assert pod["kubernetes"]["namespace_id"] == api.get("Namespace", "default")["metadata"]["uid"]
    (kubelet,) = wait_for(
        lambda: store.records('message:fromkubelet AND systemd.t.SYSTEMD_UNIT:"kubelet.service"'), "it"
    )
    assert (kubelet["hostname"], kubelet["level"]) == ("win-b", "error")
    assert [record["message"] for record in wait_for(lambda: store.records("message:fromfile"), "it")] == ["fromfile µ"]


def test_the_event_router_prints_events_about_windows_nodes(api):
    event = {"metadata": {"name": "e"}, "involvedObject": {"kind": "Node", "name": "win-a"}, "reason": "WindowsTrouble"}
    api.call("POST", f"{api.server}/api/v1/namespaces/default/events", json=event)
    (router,) = api.list("Pod", labels="component=eventrouter")
    wait_for(lambda: "WindowsTrouble" in (pods.folder_of(router) / "kube-eventrouter.log").read_text(), "the event")


def test_a_wrong_key_and_a_missing_alias_are_refused_before_any_change(play, tmp_path):
    alias = {"index": "app-000001", "alias": "app-write"}
    with api_writes() as writes, remote_tasks("win-a") as tasks:
        pair = {
            "windows_logging_es_client_cert": os.environ["LAB_STORE_CERT"],
            "windows_logging_es_client_key": str(Authority("other", tmp_path).key),
        }
        assert "es_client_key does not match" in play("install", fails=True, **pair)
        store.request("POST", "/_aliases", {"actions": [{"remove": alias}]})
        try:
            assert "has no write alias app-write" in play("install", fails=True)
        finally:
            store.request("POST", "/_aliases", {"actions": [{"add": {**alias, "is_write_index": True}}]})
    assert [write for write in writes if "accessreviews" not in write] == tasks == []


def test_a_configuration_that_fluentd_refuses_never_replaces_the_old_one(play):
    with fluentd_starts("win-a") as started:
        result = play("install", "--limit=win-a", windows_logging_event_channels="Refused", fails=True)
    assert "the lab refuses this channel" in result
    assert started == []
    assert sorted(path.name for path in home("win-a", "windows_logging").glob("config-*")) == ["config-a"]


def test_uninstall_puts_nodes_and_cluster_back(play, before):
    play("uninstall")
    for node in windows.NODES:
        assert service(node, "fluentdwinsvc") == {}
        assert not home(node, "").exists()
    assert dump() == before
