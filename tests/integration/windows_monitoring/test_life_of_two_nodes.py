"""One story, in order, because an installation under Wine takes most of a minute."""

import os
import re
import shutil
from pathlib import Path

import pytest
import requests

from lab import toolchain, windows
from lab.world import wait_for
from support import playbooks
from support.playbooks import api_writes, appended, broken, dump
from support.reader import Reader
from support.windows import (
    await_exporter,
    await_scraped,
    by_node,
    firewall,
    home,
    inventory_with,
    remote_tasks,
    scrape,
    service,
)

pytestmark = pytest.mark.lab("windows")
ROLE = {"blindspot_roles": "windows_monitoring"}


def play(name, *arguments, **variables):
    return playbooks.play(name, *arguments, **ROLE, **variables)


def scrape_urls():
    targets = requests.get(os.environ["PROMETHEUS_URL"] + "/api/v1/targets").json()["data"]["activeTargets"]
    return sorted(target["scrapeUrl"] for target in targets if target["labels"]["job"] == "windows-exporter")


@pytest.fixture(scope="module")
def before():
    return dump()


def test_check_mode_lists_everything_and_stores_nothing(before, tmp_path):
    result = play("install", "--check", "--diff", "--limit=win-a", blindspot_cache_dir=str(tmp_path))
    assert f"install windows_exporter 0.31.8 (SHA-256 {windows.checksums('*_exporter-*')['0.31.8']})" in result
    assert "+kind: ServiceMonitor" in result
    assert dump() == before
    assert not home("win-a", "").exists()
    assert not list(tmp_path.iterdir())


def test_an_unreachable_node_does_not_hold_up_the_other(tmp_path):
    result = play("install", inventory=inventory_with(tmp_path, win_a={"ansible_port": 1}), fails=True)
    assert "fatal: [win-a]: UNREACHABLE" in result
    await_scraped("win-b")


def test_the_manuals_own_list_of_hosts_gets_a_stock_server_scraped_after_one_download(tmp_path):
    with appended(Path(os.environ["LAB_DIR"], "logs/mirror.log")) as downloads:
        Reader(tmp_path).follow("2-tasks/windows-nodes.md", "List the hosts yourself")
    assert by_node('max_over_time(up{job="windows-exporter"}[10s])') == {"win-a": 1, "win-b": 1}
    assert len(downloads) == 1
    wait_for(
        lambda: by_node('instance:node_num_cpu:sum{instance=~"win-.*"}') == {"win-a": 2, "win-b": 2},
        "the console's series",
    )


def test_the_service_recovers_and_only_the_cluster_is_admitted():
    values = service("win-a", "windows_exporter")
    assert values["Start"] == "0x2"
    assert values["FailureActions"].endswith("010000008813000001000000307500000100000060EA0000")
    assert firewall("win-a") == [
        "v2.30|Action=Allow|Active=TRUE|Dir=In|Protocol=6|LPort=9182"
        "|RA4=10.128.0.0/255.252.0.0|RA4=192.0.2.0/255.255.255.0|Name=blindspot-windows-exporter|"
    ]
    assert sorted(path.name for path in home("win-a", "windows_monitoring").iterdir()) == ["config-a", "original.json"]
    assert scrape("win-a", "windows-exporter", login=("prometheus", "a guess")).status_code == 401


def test_a_rerun_writes_nothing_and_costs_one_remote_task():
    with api_writes() as writes, remote_tasks("win-a") as tasks:
        assert play("install").changed == 0
    assert writes == []
    assert len(tasks) == 1


def test_an_unreachable_node_keeps_its_target_and_verify_names_it(tmp_path):
    inventory = inventory_with(tmp_path, win_a={"ansible_port": 1})
    assert play("install", inventory=inventory, fails=True).changed == 0
    await_scraped("win-a", "win-b")
    assert broken(playbooks.verify(inventory=inventory, fails=True, **ROLE)) == [("win-a", "connection")]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"collectors": "cpu,cs,net", "version": 0.31}, "cs, which was removed in 0.31"),
        ({"checksum": "0" * 64}, f"not {'0' * 64}"),
        ({"msi_url": f"{windows.MIRROR}/gone.msi"}, "HTTP 404"),
        ({"msi_url": f"{windows.MIRROR}/"}, "is an HTML page"),
        ({"checksum": ""}, "as this release pins it"),
        ({"msi_url": f"{windows.MIRROR}/wmi_exporter-0.12.0-amd64.msi", "version": "0.31.7"}, "holds version 0.12.0"),
        ({"colectors": "cpu"}, "Did you mean windows_monitoring_collectors?"),
    ],
)
def test_bad_input_is_refused_before_the_node_is_touched(variables, message, tmp_path):
    variables = {f"windows_monitoring_{name}": value for name, value in variables.items()}
    with api_writes() as writes, remote_tasks("win-a") as tasks:
        assert message in play("install", fails=True, blindspot_cache_dir=str(tmp_path), **variables)
    assert writes == tasks == []


def test_a_stopped_service_is_named_by_verify_and_only_started_by_a_rerun():
    assert windows.run("win-a", "net stop windows_exporter").returncode == 0
    assert broken(playbooks.verify("--limit=win-a", fails=True, **ROLE)) == [("win-a", "service")]
    result = play("install")
    assert result.changed == 1
    assert re.search(r'" +win-a: start the service"', result.output, re.M), result
    await_scraped("win-a", "win-b")


def test_a_new_port_collectors_and_plain_http_reach_only_the_limited_node(api):
    key = next(home("win-b", "windows_monitoring").glob("*/tls.key")).read_text().splitlines()[1]
    settings = {
        "windows_monitoring_port": "9200",
        "windows_monitoring_collectors": "CPU, tcp",
        "windows_monitoring_tls": "no",
        "windows_monitoring_flags": "--collector.process.include=(w3wp|Shop Worker)",
    }
    with remote_tasks("win-a") as tasks:
        result = play("install", "--limit=win-b", "--diff", "-vvvv", **settings)
    assert tasks == []
    assert scrape_urls() == ["http://192.0.2.11:9200/metrics", "https://192.0.2.10:9182/metrics"]
    await_scraped("win-a", "win-b")
    wait_for(
        lambda: by_node("count by (instance) (windows_exporter_collector_success)").get("win-b") == 2, "two collectors"
    )
    assert ["LPort=9200" in rule for rule in firewall("win-b")] == [True]
    assert "--collector.process.include=(w3wp|Shop Worker)" in service("win-b", "windows_exporter")["ImagePath"]
    assert key not in result
    assert api.get("Secret", "windows-exporter-tls", "openshift-windows")["data"]["tls.key"][50:90] not in result
    assert play("install", "--limit=win-b", **settings).changed == 0


def test_uninstall_with_a_limit_removes_only_that_node():
    play("uninstall", "--limit=win-b")
    assert scrape_urls() == ["https://192.0.2.10:9182/metrics"]
    assert service("win-b", "windows_exporter") == {}
    assert firewall("win-b") == []
    assert not home("win-b", "").exists()


def test_the_version_moves_down_and_up_with_the_admins_own_flag():
    command = service("win-a", "windows_exporter")["ImagePath"].replace('"', r"\"")
    key = r"HKLM\SYSTEM\CurrentControlSet\Services\windows_exporter"
    assert windows.run("win-a", f'reg add {key} /v ImagePath /d "{command} --web.max-requests=9" /f').returncode == 0
    for playbook, variables, version in (
        ("downgrade", {"windows_monitoring_version": "0.30"}, "0.30.9"),
        ("upgrade", {}, "0.31.8"),
    ):
        assert f"-> {version}" in play(playbook, "--limit=win-a", **variables)
        await_exporter("win-a", version)
        assert service("win-a", "windows_exporter")["ImagePath"].count("--web.max-requests=9") == 1


@pytest.mark.skipif("BUNDLE" not in os.environ, reason="BUNDLE is not set, as it is by make test")
def test_the_bundles_ansible_core_2_15_lists_the_node_and_starts_its_service(tmp_path):
    shutil.unpack_archive(os.environ["BUNDLE"], tmp_path)
    (program,) = tmp_path.glob("*/run")
    reader = Reader(tmp_path, PATH=f"{toolchain.python39()}:/usr/bin:/bin")
    reader.save("1-start/walkthrough.md", "2. Write the inventory")
    assert windows.run("win-a", "net stop windows_exporter").returncode == 0
    result = reader.run(f"{program} windows_monitoring -i inventory --limit=win-a -vv")
    assert ("[core 2.15." in result, "python version = 3.9." in result) == (True, True)
    assert "win-a: start the service" in result
    await_scraped("win-a")


def test_reconcile_follows_a_node_to_its_new_address():
    windows.set_ip("win-a", "192.0.2.12")
    try:
        assert broken(playbooks.verify("--limit=win-a", fails=True, **ROLE)) == [("win-a", "address")]
        play("reconcile", "--limit=win-a")
        assert scrape_urls() == ["https://192.0.2.12:9182/metrics"]
        await_scraped("win-a")
    finally:
        windows.set_ip("win-a", windows.NODES["win-a"])


def test_absent_removes_the_last_node_and_a_wmco_exporter_is_left_alone(before, tmp_path):
    # The Node does not say that the operator manages it; only the service does.
    create = r"sc create windows_exporter binPath= C:\k\windows_exporter.exe"
    assert windows.run("win-b", create).returncode == 0
    windows.run("win-b", 'sc description windows_exporter "OpenShift managed windows_exporter"')
    theirs = service("win-b", "windows_exporter")
    try:
        result = play("install", inventory=inventory_with(tmp_path, win_a={"windows_monitoring_state": "absent"}))
        assert "win-b: skipped: the Windows Machine Config Operator runs the exporter" in result
        assert service("win-b", "windows_exporter") == theirs
    finally:
        windows.run("win-b", "sc delete windows_exporter")
    assert service("win-a", "windows_exporter") == {}
    await_scraped()
    assert dump() == before
