import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.nodes import (
    Directory,
    Node,
    cluster_networks,
)
from lab.cluster import node

DIRECTORY = Directory(
    Node.of(node(name, address, "windows"))
    for name, address in {
        "a.one.test": "10.0.0.1",
        "a.two.test": "10.0.0.2",
        "b": "fd00::2",
        "10.0.0.9": "10.0.0.9",
    }.items()
)


@pytest.mark.parametrize(
    ("host", "address", "given", "name"),
    [
        ("A.One.Test.", None, {}, "a.one.test"),
        ("B.corp.test", None, {}, "b"),
        ("other", "FD00:0::2", {}, "b"),
        ("10.0.0.2", None, {}, "a.two.test"),
        ("b", None, {"node_name": "a.one.test"}, "a.one.test"),
        ("10.0.0.3", None, {}, None),
    ],
)
def test_a_host_finds_its_node(host, address, given, name):
    assert getattr(DIRECTORY.find(host, address, given), "name", None) == name


def test_an_ambiguous_short_name_is_refused():
    with pytest.raises(InputError, match=r"a\.one\.test or a\.two\.test. Set the role's node_name"):
        DIRECTORY.find("a", None, {})


def test_only_networks_that_hold_a_linux_node_are_opened():
    nodes = [
        node("m", "172.16.0.5"),
        node("lone", "172.20.0.7"),
        node("ovn", "172.21.0.7"),
        node("w", "10.0.0.1", "windows"),
    ]
    nodes[2]["metadata"]["annotations"] = {"k8s.ovn.org/node-primary-ifaddr": '{"ipv4":"172.21.0.7/24"}'}
    networks = cluster_networks(nodes, ["10.0.0.0/16", "172.16.0.0/24"], ["10.128.0.0/14", "fd01::/48"])
    assert networks == ["10.128.0.0/14", "172.16.0.0/24", "172.20.0.7/32", "172.21.0.0/24", "fd01::/48"]
