"""The manual's two ways back to release 0.1.0, which knows no LokiStack, on a cluster without Elasticsearch."""

import json
import os
import shutil

import pytest

from lab import logging as store
from lab import loki, windows
from lab.logging import operator
from lab.world import wait_for
from support import ROOT, everything, playbooks, releases
from support.everything import ONE_NODE
from support.log_node import fresh
from support.playbooks import broken, dump, play
from support.reader import Reader
from support.stored import POD_LOG

pytestmark = [pytest.mark.lab("windows", "logging", "loki"), pytest.mark.slow]


@pytest.fixture
def first(api, tmp_path):
    api.delete("Service", "elasticsearch", operator.NAMESPACE)
    loki.move_in(api)
    before = dump(), everything.node_state("win-a")
    play("install", ONE_NODE)
    environment = releases.released("0.1.0", tmp_path / "release")
    yield environment
    play("uninstall", ONE_NODE, env=environment)
    windows.run("win-a", "netsh advfirewall firewall delete rule name=blindspot-windows-logging")
    after = dump(), everything.node_state("win-a")
    loki.move_out(api)
    operator.install(api, store.ADDRESS, store.PORT)
    shutil.rmtree(windows.drive("win-a") / "var/log/pods", ignore_errors=True)
    assert after == before


def recorded_releases(api):
    records = [
        api.get("ConfigMap", f"blindspot-windows-{name}", "openshift-config") for name in ("monitoring", "logging")
    ]
    return [item and json.loads(item["data"]["record.json"])["release"] for item in records]


def test_the_role_is_removed_first(first, api, tmp_path):
    reader = Reader(tmp_path / "reader")
    reader.take_the_labs_inventory("win-a")
    reader.run(f"ansible-galaxy collection install --no-deps {ROOT}")
    reader.follow("2-tasks/upgrade-and-roll-back.md", "With only Logging 6")
    assert recorded_releases(api) == ["0.1.0", None]
    assert everything.node_state("win-a")["services"]["fluentdwinsvc"] == {}
    assert broken(playbooks.verify(ONE_NODE, env=first)) == []


@pytest.mark.skipif(not shutil.which("fluentd"), reason="fluentd IS NOT ON PATH: release 0.1.0 reads no log")
def test_the_nodes_go_on_with_an_external_elasticsearch(first, api):
    windows.append("win-a", POD_LOG, fresh("sixth before"))
    wait_for(lambda: loki.records('{log_type="application"} |= "sixth before"'), "the line in Loki")
    login = {"host": store.ADDRESS, "ca_cert": os.environ["LAB_STORE_CA"], "username": os.environ["LAB_STORE_USER"]}
    login["password"] = os.environ["LAB_STORE_PASSWORD"]
    play("downgrade", ONE_NODE, env=first, **{f"windows_logging_es_{name}": value for name, value in login.items()})
    assert recorded_releases(api) == ["0.1.0", "0.1.0"]
    windows.append("win-a", POD_LOG, fresh("sixth after"))
    found = wait_for(lambda: store.records("message:sixth"), "the next line")
    assert [record["message"] for record in found] == ["sixth after"]
