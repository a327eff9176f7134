import json
import os
import socket
import time
from pathlib import Path

import pytest

from lab import logging as store
from lab.pki import Authority
from support.log_node import LogNode, cri, pod_log


def numbered(start, stop, padding=""):
    return cri(*(f"stdout F line {number}{padding}" for number in range(start, stop)))


def test_an_upgrade_during_an_outage_loses_and_doubles_nothing(node):
    with store.outage("mute"):  # so what the store took is sent again
        node.append("log/kubelet/kubelet.log", "panic: half\n")
        file = node.append(pod_log(), cri("stdout P aaa", "stderr F oops"))
        node.start()
        joining = [node.folder / f"state/v1/joining/{name}.json" for name in ("pods", "kubelet")]
        node.wait(lambda: all(json.loads(file.read_text()) for file in joining), "both halves to be read")
        node.stop()

    node.append("log/kubelet/kubelet.log", "\ngoroutine 1 [running]:\n")
    node.append(pod_log(), cri("stdout P bbb"))
    file.rename(f"{file}.20260202-141403")
    node.append(pod_log(), cri("stdout F ccc"))
    node.configure(config_dir=f"{node.folder}/config-b")
    node.start()
    assert node.messages(1, systemd__u__SYSLOG_IDENTIFIER="kubelet") == ["panic: half\n\ngoroutine 1 [running]:"]
    assert node.messages(2, log_source="container") == ["oops", "aaabbbccc"]


def test_a_full_buffer_pauses_reading_even_across_a_rotation(node):
    padding = " " + "x" * 8000
    node.configure(buffer_limit_mib=16)
    with store.outage():
        file = node.append(pod_log(), numbered(0, 4000, padding))
        node.start()
        node.wait(lambda: "Reading is paused" in node.output(), "the buffer to fill")
        file.rename(f"{file}.20260202-141403")
        node.append(pod_log(), numbered(4000, 4010, padding))
        status = node.wait_for_status(lambda status: status["failing"] and status["buffered_bytes"] > 2**24)
        assert status["buffered_bytes"] < 30 * 2**20  # the limit, and the one batch that crossed it
    assert node.messages(4010, log_source="container") == [f"line {number}{padding}" for number in range(4010)]
    assert not node.wait_for_status(lambda status: status["delivered"] == 4011)["failing"]


def test_a_missing_alias_is_reported_and_a_rejected_record_is_kept(node):
    """With the password user, and an API that never answers."""
    login = {"es_username": os.environ["LAB_STORE_USER"], "es_password": os.environ["LAB_STORE_PASSWORD"]}
    alias = {"alias": "app-write", "is_write_index": True}
    strict = {"mappings": {"properties": {"kubernetes.pod_name": {"type": "long"}}}, "aliases": {"app-write": {}}}
    with socket.create_server(("127.0.0.1", 0)) as silent:
        api = {"api_url": f"https://127.0.0.1:{silent.getsockname()[1]}", "api_token": "the-token"}
        node.configure(es_client_cert=None, es_client_key=None, **login, **api)
        node.append(pod_log(pod="web"), cri("stdout F refused"))
        node.append(pod_log(pod="123"), cri("stdout F welcome"))
        store.request("DELETE", "/app-000001/_alias/app-write")
        try:
            node.start()
            status = node.wait_for_status(lambda status: status["failing"])
            assert "app-write" in status["last_error"]
            assert status["metadata"] == "failing"
            store.request("PUT", "/app-strict", strict)
            assert node.messages(1, log_source="container") == ["welcome"]
            assert "kubernetes.pod_name" in node.wait_for_status(lambda it: it["rejected"] == 1)["last_rejection"]
        finally:
            store.request("DELETE", "/app-strict?ignore_unavailable=true")
            store.request("POST", "/_aliases", {"actions": [{"add": {"index": "app-000001", **alias}}]})
    assert json.loads(json.loads(Path(node.pipeline.rejected_file).read_text())["record"])["message"] == "refused"
    assert login["es_password"][:16] not in node.output() + json.dumps(node.status())


def test_a_store_with_another_name_or_authority_gets_nothing(tmp_path):
    with (
        LogNode(tmp_path / "name", es_server_name="other.example") as name,
        LogNode(tmp_path / "ca", es_ca_cert=Authority("other", tmp_path).cert.read_text()) as authority,
    ):
        name.start()
        authority.start()
        for node in (name, authority):
            assert "certificate verify failed" in node.wait_for_status(lambda status: status["failing"])["last_error"]
            assert node.count() == 0


@pytest.mark.slow
def test_100000_lines_arrive_exactly_once(node):
    def write(start, stop):
        for first in range(start, stop, 1000):
            node.append(pod_log(), numbered(first, first + 1000))
            time.sleep(0.1)

    file = node.folder / pod_log()
    node.start()
    write(0, 20_000)
    node.wait(lambda: node.count(log_source="container"), "the first records")
    write(20_000, 30_000)
    file.rename(f"{file}.20260202-141403")
    write(30_000, 50_000)
    node.stop()
    write(50_000, 55_000)
    file.rename(f"{file}.20260202-141404")
    write(55_000, 60_000)
    node.start()
    with store.outage("mute"):
        write(60_000, 80_000)
        node.wait_for_status(lambda status: status["failing"])
    with store.outage():
        write(80_000, 90_000)
        node.kill()
        node.start()
        write(90_000, 100_000)
        time.sleep(30)
    node.wait(lambda: node.count(log_source="container") >= 100_000, "all records", timeout=180)
    node.wait_for_status(lambda status: not status["buffered_bytes"])
    assert sorted(int(text.split()[1]) for text in node.messages(log_source="container")) == list(range(100_000))
