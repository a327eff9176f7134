"""What changes after the first install, in order."""

import json
import os
import re
import shutil
import time
from pathlib import Path

import pytest

from lab import logging as store
from lab import windows
from lab.logging import operator
from lab.pki import Authority
from lab.world import wait_for
from support.playbooks import broken, dump
from support.windows import fluentd_starts, home, node_log

pytestmark = [pytest.mark.lab("windows", "logging"), pytest.mark.slow]
DAEMON_JSON = '\ufeff{\r\n\t"debug": true,\r\n\t"log-opts": {"max-size": "5m", "mode": "non-blocking"}\r\n}'


def await_line(word):
    windows.append("win-a", "var/log/kubelet/kubelet.log", time.strftime(f"I%m%d %H:%M:%S.000000 4 a.go:1] {word}\r\n"))
    wait_for(lambda: store.records(f"message:{word}"), word)


@pytest.fixture(scope="module", autouse=True)
def installed(play):
    windows.append("win-a", "my app/quiet.txt", "")  # or verify would warn that the pattern matches nothing
    play("install")


def test_a_channel_that_the_node_lacks_is_named(play):
    result = play("install", "--limit=win-a", windows_logging_event_channels="Setup,Aplication", fails=True)
    assert "find the event channel Aplication" in result


def test_a_rotated_certificate_restarts_fluentd_once_and_verify_warns_of_its_end(play, verify, api):
    pair = Authority("lab-ca", Path(os.environ["LAB_DIR"], "pki")).issue("rotated", days=20)
    await_line("beforerotation")
    api.apply(operator.collector_secret(*pair))
    try:
        (stale,) = [hop for hop in verify("--limit=win-a") if hop["state"] == "warning"]
        assert "the current version of the client certificate" in stale["detail"]
        with fluentd_starts("win-a") as started:
            play(re.search(r"blindspot\.openshift\.(\w+)", stale["fix"])[1], "--limit=win-a")
        assert len(started) == 1
        assert [path.read_text() for path in home("win-a", "windows_logging").glob("*/*/store-client.crt")] == [
            pair.cert.read_text()
        ]
        (ending,) = [hop for hop in verify("--limit=win-a") if hop["state"] == "warning"]
        assert "the client certificate for the store expires" in ending["detail"]
    finally:
        api.apply(operator.collector_secret())
    await_line("afterrotation")
    assert len(store.records("message:beforerotation")) == 1, "a restart doubles nothing"


def test_docker_gets_the_log_driver_and_restarts_only_on_request(play, verify, api):
    relays, programs = Path(os.environ["LAB_MIRROR"], "relays"), windows.drive("win-b") / "windows"
    shutil.copy(relays / "service.exe", programs / "dockerd.exe")
    shutil.copy(relays / "console.exe", programs / "docker.exe")
    windows.append("win-b", "ProgramData/docker/config/daemon.json", DAEMON_JSON)
    windows.run("win-b", r"cmd /c sc create docker binPath= C:\windows\dockerd.exe && net start docker")
    api.patch(
        "Node", "win-b", None, {"status": {"nodeInfo": {"containerRuntimeVersion": "docker://20.10.9"}}}, "/status"
    )
    login = {
        "windows_logging_es_host": store.ADDRESS,
        "windows_logging_es_ca_cert": os.environ["LAB_STORE_CA"],
        "windows_logging_es_username": os.environ["LAB_STORE_USER"],
        "windows_logging_es_password": "{{ lookup('env', 'LAB_STORE_PASSWORD') }}",
    }

    with node_log("win-b", "run dockerd") as restarts:
        result = play("install", "--limit=win-b", "-vvvv", "--diff", **login)
    assert "only after a restart" in result
    assert os.environ["LAB_STORE_PASSWORD"][:16] not in result
    assert restarts == []
    assert json.loads((windows.drive("win-b") / "ProgramData/docker/config/daemon.json").read_text()) == {
        "debug": True,
        "log-driver": "fluentd",
        "log-opts": {
            "mode": "non-blocking",
            "fluentd-address": "127.0.0.1:24224",
            "fluentd-async": "true",
            "fluentd-sub-second-precision": "true",
        },
    }
    assert broken(verify("--limit=win-b", fails=True)) == [("win-b", "docker")]

    # Without the password: `upgrade` keeps what the node has.
    with node_log("win-b", "run dockerd") as restarts, fluentd_starts("win-b") as started:
        assert play("upgrade", "--limit=win-b", windows_logging_restart_docker=True).changed == 1
    assert (len(restarts), started) == (1, [])


def test_uninstall_puts_dockers_settings_back(play, before):
    assert "only after a restart" in play("uninstall")
    restored = (windows.drive("win-b") / "ProgramData/docker/config/daemon.json").read_bytes()
    assert restored == DAEMON_JSON.removeprefix("\ufeff").encode()
    assert dump() == before
