"""Our plugins on a Windows build of Ruby, under Wine."""

import socket

import pytest
import requests

from support import wine_node
from support.forwarding import output, spec_with
from support.log_node import fresh, pod_log
from support.receiver import receiver
from support.simulation.run import simulate
from support.wine_node import FOLDER, RUBY, WineNode

pytestmark = [pytest.mark.slow, pytest.mark.lab("windows")]
# What the Windows Machine Config Operator runs at each upgrade of a node.
REMOVE_LOGS = r'powershell -NonInteractive -Command "if(Test-Path C:\var\log) {Remove-Item -Recurse -Force C:\var\log}"'


@pytest.fixture(autouse=True)
def machine(tmp_path):
    with wine_node.machine(tmp_path):
        yield


@pytest.fixture
def hook():
    with receiver() as server:
        yield server


@pytest.fixture
def node(hook):
    with WineNode(FOLDER, forwarder=spec_with(output("http", url=hook.url))) as node:
        yield node


def arrives(node, hook, *messages):
    node.wait(lambda: len(hook.messages("/")) >= len(messages), f"{len(messages)} lines")
    assert hook.messages("/") == list(messages)


def test_each_output_under_each_fault():
    simulate(FOLDER, seed=8, rounds=4, node=WineNode)


def test_the_kubelet_can_rotate_a_log_that_is_being_read(node, hook):
    log = node.append(pod_log(), fresh("before"))
    node.start()
    arrives(node, hook, "before")

    node.append(pod_log(), fresh("just before"))
    renamed = wine_node.run(f"{RUBY} -e \"File.rename('{log}', '{log}.20260202-141403')\"")
    assert renamed.returncode == 0, renamed.stdout
    node.append(pod_log(), fresh("after"))

    arrives(node, hook, "before", "just before", "after")


def test_wmco_can_remove_the_log_folder(node, hook):
    node.append("log/kubelet/kubelet.log", "I0102 09:00:00.000001    100 status.go:1] all is well\n")
    node.append(pod_log(), fresh("before"))
    node.start()
    arrives(node, hook, "before")
    node.append(pod_log(), fresh("last"))

    node.wait(lambda: wine_node.run(REMOVE_LOGS).returncode == 0, "the removal to pass", 120)  # WMCO also tries again

    assert not (FOLDER / "log").exists()
    node.append(pod_log(uid="uid-2"), fresh("after"))
    arrives(node, hook, "before", "last", "after")
    status = node.wait_for_status(lambda status: status["delivered"] >= 5)  # with the kubelet's and the start record
    assert (status["lost"], status["unreadable"]) == (0, [])


def test_a_folder_of_268_characters_is_read(node, hook):
    path = pod_log("n" * 63, "p" * 87, "0f8fad5b-d9cb-469f-a165-70867728950e", "c" * 63)
    assert len(str((FOLDER / path).parent)) == 268
    log = node.append(path, fresh("far"))
    node.start()
    arrives(node, hook, "far")

    log.rename(f"{log}.20260202-141403")
    node.append(path, fresh("rotated"))

    arrives(node, hook, "far", "rotated")


def test_a_taken_metrics_port_is_a_fault_until_it_is_free(node, hook):
    with socket.create_server(("", 0)) as other:
        port = other.getsockname()[1]
        node.configure(metrics_port=port)
        node.append(pod_log(), fresh("goes on"))
        node.start()

        assert str(port) in node.wait_for_status(lambda status: status["faults"])["last_fault"]
        arrives(node, hook, "goes on")

    assert "blindspot_logs" in node.wait(lambda: requests.get(f"http://127.0.0.1:{port}/metrics", timeout=9).text, "it")
