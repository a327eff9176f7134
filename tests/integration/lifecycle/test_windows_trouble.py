"""Nodes and installers that misbehave."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from lab import logging as store
from lab import windows
from lab.pki import Authority
from lab.windows.installers import SILENT_EXPORTER
from lab.windows.programs import FIREWALL_RULES
from lab.world import wait_for
from support import everything, playbooks
from support.playbooks import broken
from support.windows import (
    await_exporter,
    await_scraped,
    build_gems,
    firewall,
    home,
    inventory_with,
    remote_tasks,
    service,
)

pytestmark = [pytest.mark.lab("windows"), pytest.mark.slow]


def play(name, *arguments, role="windows_monitoring", **variables):
    return playbooks.play(name, *arguments, blindspot_roles=role, **variables)


def test_an_installer_whose_service_never_answers_stops_at_the_first_node():
    play("install", windows_monitoring_port=9300)
    before = everything.node_state("win-a")
    with remote_tasks("win-b") as tasks:
        result = play("upgrade", windows_monitoring_version=SILENT_EXPORTER, blindspot_wait_timeout=15, fails=True)
    assert "does not come up" in result
    assert "back on 0.31.8" in result
    assert tasks == []
    assert everything.node_state("win-a") == before
    await_scraped("win-a", "win-b")
    await_exporter("win-a", "0.31.8")

    windows.run("win-b", "netsh advfirewall firewall delete rule name=blindspot-windows-exporter")
    assert broken(playbooks.verify(blindspot_roles="windows_monitoring", fails=True)) == [("win-b", "firewall")]
    play("uninstall")


def test_the_exporter_moves_down_to_wmi_exporter_and_up_again():
    play("install", "--limit=win-a")
    assert "blindspot.openshift.downgrade" in play("upgrade", windows_monitoring_version="0.12", fails=True)
    result = play("downgrade", windows_monitoring_version="0.12")
    assert "the exporter on win-a: 0.31.8 -> 0.12.0" in result
    assert "prefix changes from windows_ to wmi_" in result
    await_exporter("win-a", "0.12.0")
    assert service("win-a", "windows_exporter") == {}
    assert len(firewall("win-a")) == 1, "the MSI's own rule admits everyone"
    assert service("win-b", "wmi_exporter") == {}, "only what is installed moves"

    assert "prefix changes from wmi_ to windows_" in play("upgrade")
    await_exporter("win-a", "0.31.8")
    assert service("win-a", "wmi_exporter") == {}
    play("uninstall", "--limit=win-a")


def test_an_exporter_that_was_there_before_us_comes_back():
    shutil.copy(
        Path(os.environ["LAB_MIRROR"], "windows_exporter-0.25.1-amd64.msi"), windows.drive("win-a") / "theirs.msi"
    )
    windows.run("win-a", r"msiexec /i C:\theirs.msi /qn LISTEN_PORT=9400 EXTRA_FLAGS=--web.max-requests=9")
    narrow = "v2.30|Action=Allow|Active=TRUE|Dir=In|Protocol=6|LPort2_10=9100-9500|Name=windows_exporter|"
    windows.run("win-a", f'reg add {FIREWALL_RULES} /v narrow /d "{narrow}" /f')
    theirs = service("win-a", "windows_exporter")["ImagePath"].split(), firewall("win-a")
    try:
        result = play("install", "--limit=win-a")
        assert "take over" in result
        assert "--web.max-requests=9" in service("win-a", "windows_exporter")["ImagePath"]
        assert "the firewall rule windows_exporter may admit others, and stays" in result
        assert narrow in firewall("win-a") and len(firewall("win-a")) == 2
        await_exporter("win-a", "0.31.8")
        play("uninstall", "--limit=win-a")
        assert (service("win-a", "windows_exporter")["ImagePath"].split(), firewall("win-a")) == theirs
        assert (
            "0.25.1" in subprocess.run(["curl", "-s", "192.0.2.10:9400/metrics"], capture_output=True, text=True).stdout
        )
    finally:
        windows.run("win-a", r"msiexec /x C:\theirs.msi /qn")
        windows.run("win-a", 'netsh advfirewall firewall delete rule "name=windows_exporter (HTTP 9400)"')
        windows.run("win-a", "netsh advfirewall firewall delete rule name=windows_exporter")


def test_a_flag_of_the_admins_that_the_new_version_refuses_takes_the_change_back():
    flag = "--collector.service.services-where"
    shutil.copy(Path(os.environ["LAB_MIRROR"], "windows_exporter-0.25.1-amd64.msi"), windows.drive("win-a") / "own.msi")
    windows.run("win-a", rf"msiexec /i C:\own.msi /qn EXTRA_FLAGS={flag}=Name")
    try:
        theirs = service("win-a", "windows_exporter")["ImagePath"]
        result = play("install", "--limit=win-a", blindspot_wait_timeout=15, fails=True)
        assert f"unknown long flag '{flag}'" in result, result.output
        assert "back on 0.25.1" in result
        assert service("win-a", "windows_exporter")["ImagePath"] == theirs
    finally:
        play("uninstall", "--limit=win-a")
        windows.run("win-a", r"msiexec /x C:\own.msi /qn")
        windows.run("win-a", 'netsh advfirewall firewall delete rule "name=windows_exporter (HTTP 9182)"')


def test_a_rule_without_a_port_goes_and_comes_back_and_the_golden_images_is_named():
    shutil.copy(Path(os.environ["LAB_MIRROR"], "windows_exporter-0.21.0-amd64.msi"), windows.drive("win-a") / "old.msi")
    windows.run("win-a", r"msiexec /i C:\old.msi /qn")
    golden = "v2.31|Action=Allow|Active=TRUE|Dir=In|Protocol=6|LPort=9182|Name=WindowsExporter|Edge=TRUE|"
    windows.run("win-a", f'reg add {FIREWALL_RULES} /v golden /d "{golden}" /f')
    (portless,) = set(firewall("win-a")) - {golden}
    try:
        assert "rule WindowsExporter may admit others" in play(
            "install", "--limit=win-a", windows_monitoring_version=0.21
        )
        assert portless not in firewall("win-a")
        hops = playbooks.verify("--limit=win-a", blindspot_roles="windows_monitoring")
        (fix,) = [hop["fix"] for hop in hops if hop["hop"] == "firewall" and hop["fix"]]
        windows.run("win-a", fix.partition(": ")[2])
        play("uninstall", "--limit=win-a")
        assert firewall("win-a") == [portless]
    finally:
        windows.run("win-a", r"msiexec /x C:\old.msi /qn")
        for name in ("windows_exporter (HTTP )", "WindowsExporter"):
            windows.run("win-a", f'netsh advfirewall firewall delete rule "name={name}"')


def test_an_exporter_whose_own_file_sets_tls_and_a_path_is_taken_over():
    cert, key = Authority("theirs", windows.drive("win-a") / "lab").issue("exporter")
    web = {"tls_server_config": {"cert_file": f"C:/lab/{cert.name}", "key_file": f"C:/lab/{key.name}"}}
    settings = json.dumps({"telemetry": {"path": "/theirs"}, "web": {"config": {"file": "C:/lab/web.yaml"}}})
    windows.append("win-a", "lab/web.yaml", json.dumps(web))
    windows.append("win-a", "Program Files/windows_exporter/config.yaml", settings)
    shutil.copy(Path(os.environ["LAB_MIRROR"], "windows_exporter-0.31.8-amd64.msi"), windows.drive("win-a") / "new.msi")
    windows.run("win-a", r"msiexec /i C:\new.msi /qn")
    try:
        assert "had another port, path, scheme or login" in play("install", "--limit=win-a")
        await_scraped("win-a")
        play("uninstall", "--limit=win-a")
        theirs = ["curl", "-ksf", f"https://{windows.NODES['win-a']}:9182/theirs"]
        wait_for(lambda: subprocess.run(theirs, capture_output=True).returncode == 0, "their own endpoint")
    finally:
        windows.run("win-a", r"msiexec /x C:\new.msi /qn")
        shutil.rmtree(windows.drive("win-a") / "Program Files/windows_exporter")


def installing(node):
    return any(b"msiexec" in path.read_bytes() for path in Path("/proc").glob("[0-9]*/cmdline"))


def copying(node):
    return any(windows.drive(node).glob("users/*/**/ansible-tmp-*"))


@pytest.mark.parametrize("busy", [copying, installing])
def test_a_rerun_converges_after_winrm_drops(busy):
    dropped = Path(os.environ["LAB_DIR"], "win-a/winrm-down")

    def drop():
        wait_for(lambda: busy("win-a"), busy.__name__, timeout=300, interval=0.02)
        dropped.touch()

    threading.Thread(target=drop, daemon=True).start()
    try:
        play("install", "--limit=win-a", fails=True)
    finally:
        dropped.unlink()
    play("install", "--limit=win-a")
    await_scraped("win-a")
    assert {path.name for path in home("win-a", "windows_monitoring").iterdir()} == {"original.json", "config-a"}
    play("uninstall", "--limit=win-a")


@pytest.mark.lab("logging")
def test_fluentd_from_a_gem_and_its_hops(tmp_path):
    template = build_gems(tmp_path, "1.19.2", "1.19.3")
    options = {"role": "windows_logging", "windows_logging_package_url": template, "windows_logging_version": "1.19.2"}
    assert "no ruby.exe on its path" in play("install", "--limit=win-a", fails=True, **options)

    relays, programs = Path(os.environ["LAB_MIRROR"], "relays"), windows.drive("win-a") / "windows"
    shutil.copy(relays / "console.exe", programs / "ruby.exe")
    shutil.copy(relays / "service.exe", programs / "winsvc.exe")
    try:
        assert "install fluentd 1.19.2" in play("install", "--limit=win-a", **options)
        # The lab's inventory names an MSI, which a user of the gem would not.
        inventory = inventory_with(
            tmp_path, win_a={"windows_logging_package_url": template, "windows_logging_checksum": ""}
        )
        moving = {"role": "windows_logging", "inventory": inventory}
        assert play("downgrade", "--limit=win-a", **moving).changed == 0
        assert "1.19.2 -> 1.19.3" in play("upgrade", "--limit=win-a", windows_logging_version="1.19.3", **moving)
        assert [path.name for path in (programs / "gems").iterdir()] == ["1.19.3"]
        assert "1.19.3" in service("win-a", "fluentdwinsvc")["ImagePath"]

        def findings():
            return broken(playbooks.verify("--limit=win-a", blindspot_roles="windows_logging", fails=True))

        with store.outage():
            windows.run("win-a", "net stop fluentdwinsvc")  # which does not wait
            wait_for(lambda: windows.run("win-a", "net start fluentdwinsvc").returncode == 0, "a restart", interval=2)
            status = home("win-a", "windows_logging") / "state/status.json"
            wait_for(lambda: "true" in status.read_text(), "a failed delivery")
            assert findings() == [("win-a", "delivery")]
        windows.run("win-a", "net stop fluentdwinsvc")
        assert findings() == [("win-a", "service")]

        play("uninstall", "--limit=win-a", role="windows_logging")
        assert (service("win-a", "fluentdwinsvc"), list((programs / "gems").iterdir())) == ({}, [])
    finally:
        (programs / "ruby.exe").unlink()
