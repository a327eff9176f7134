"""One story, in order: a node follows a forwarder, and Logging 5's Elasticsearch is still there."""

import shutil
import time

import pytest

from lab import logging as store
from lab import loki, windows
from lab.world import wait_for
from support import playbooks
from support.gate import held_before
from support.playbooks import dump
from support.windows import fluentd_starts, home, service

pytestmark = [
    pytest.mark.lab("windows", "logging", "loki"),
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("fluentd"), reason="fluentd is not on PATH: no log is read"),
]
ONE, ROLE = "--limit=win-a", {"blindspot_roles": "windows_logging"}


def play(name, *arguments, **variables):
    return playbooks.play(name, ONE, *arguments, **ROLE, **variables)


def write(*words):
    lines = (time.strftime(f"I%m%d %H:%M:%S.000000 4 a.go:1] {word}\r\n") for word in words)
    windows.append("win-a", "var/log/kubelet/kubelet.log", "".join(lines))


def arrived(word):
    return loki.records(f'{{kubernetes_host="win-a"}} |= "{word}"', "infrastructure")


def dropping(pattern, ready="True"):
    drop = {"name": "cards", "type": "drop", "drop": [{"test": [{"field": ".message", "matches": pattern}]}]}
    pipeline = {**loki.SPEC["pipelines"][0], "filterRefs": ["cards"]}
    return loki.forwarder({**loki.SPEC, "filters": [drop], "pipelines": [pipeline]}, ready=ready)


@pytest.fixture(scope="module", autouse=True)
def before(api):
    loki.move_in(api)
    api.apply(dropping("secret"))
    found = dump()
    play("install")
    yield found
    play("uninstall", windows_logging_discard_undelivered=True)
    loki.move_out(api)


def test_the_node_stays_while_its_forwarder_is_not_ready(api):
    installed = dump()
    api.apply(dropping("secret", ready="False"))
    try:
        with fluentd_starts("win-a") as started:
            for operation in ("reconcile", "install"):
                assert "collector is not ready" in play(operation, fails=True)
    finally:
        api.apply(dropping("secret"))
    write("stayed")
    wait_for(lambda: arrived("stayed"), "the line")
    assert (started, store.records("message:stayed"), dump()) == ([], [], installed)


def test_a_slow_reconcile_does_not_take_a_new_drop_away(api, tmp_path):
    with held_before("Bring fluentd to its state", tmp_path / "gate", {"reconcile": ([ONE], ROLE)}) as results:
        api.apply(dropping("secret|private"))
        play("install")
    assert (results["reconcile"].code, results["reconcile"].changed) == (0, 0), results
    write("private", "public")
    wait_for(lambda: arrived("public"), "the line")
    assert arrived("private") == []


def test_a_drop_that_cannot_be_followed_stops_the_node_and_no_line_is_lost(api):
    api.apply(dropping("card[0-9&&[^5]]"))
    assert "stops sending" in play("reconcile", "--check", fails=True)
    assert service("win-a", "fluentdwinsvc")["Start"] == "0x2"
    assert "combines classes" in play("reconcile", fails=True)
    assert service("win-a", "fluentdwinsvc")["Start"] == "0x4", "a reboot must not start it"
    write("card1", "harmless")
    time.sleep(5)
    assert arrived("harmless") == []
    api.apply(dropping("card[0-46-9]"))
    play("reconcile")
    assert [len(wait_for(lambda word=word: arrived(word), word)) for word in ("harmless", "public")] == [1, 1]
    assert arrived("card1") == []


def is_failing():
    return '"failing":true' in (home("win-a", "windows_logging") / "state/status.json").read_text().replace(" ", "")


def test_uninstall_leaves_a_node_that_cannot_deliver_and_loses_nothing_once_it_can(api, before):
    api.apply(dropping("secret"))
    installed = dump()
    with loki.outage():
        write(*(f"waiting{number}" for number in range(50)))
        wait_for(is_failing, "a failed delivery")
        for arguments in (["--check"], []):
            result = play("uninstall", *arguments, fails=True, blindspot_wait_timeout=10)
            assert "bytes of buffered logs" in result and "windows_logging_discard_undelivered=true" in result
        assert dump() == installed
    play("uninstall")
    assert (len(arrived("waiting")), home("win-a", "").exists(), dump()) == (50, False, before)


def test_an_admin_may_discard_them(before):
    play("install")
    with loki.outage():
        write("discarded")
        wait_for(is_failing, "a failed delivery")
        play("uninstall", windows_logging_discard_undelivered=True)
    assert (home("win-a", "").exists(), dump()) == (False, before)
