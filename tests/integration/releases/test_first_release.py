"""One story, in order: release 0.1.0 installs all five roles, this tree upgrades them, and 0.1.0 takes them back."""

import shutil
import threading
import time
from contextlib import contextmanager
from pprint import pformat

import pytest

from lab import logging as store
from lab import windows
from lab.api import Api
from lab.demo import ROLES
from lab.world import wait_for
from support import docs, everything, playbooks, releases
from support.everything import ONE_NODE
from support.playbooks import api_writes, broken, dump, play
from support.reader import Reader
from support.stored import POD_LOG, SETTINGS, pod_line

pytestmark = [pytest.mark.lab(*ROLES), pytest.mark.slow]
PAGE = "2-tasks/upgrade-and-roll-back.md"
WAKE_UP = "blindspot.openshift/tls-version"  # the mirror's mark for prometheus-operator


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return releases.released("0.1.0", tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    reader = Reader(tmp_path_factory.mktemp("reader"))
    reader.take_the_labs_inventory("win-a")
    return reader


@pytest.fixture(scope="module")
def states():
    return {"untouched": state()}


@contextmanager
def as_before_openshift_4_20():
    """Release 0.1.0 needs an operator that wakes when the mirror has copied the keys."""
    done, api = threading.Event(), Api()

    def wake():
        while not done.wait(5):
            for namespace in api.list("Namespace", labels="blindspot.openshift/mirror"):
                change = {"metadata": {"labels": {WAKE_UP: str(time.time())}}}
                api.patch("ServiceMonitor", "control-plane", namespace["metadata"]["name"], change)

    threading.Thread(target=wake).start()
    try:
        yield
    finally:
        done.set()


def state():
    """Without what our programs in pods keep writing."""
    objects = dump()
    for (kind, _, name), item in objects.items():
        if kind == "ConfigMap" and name.startswith(("baremetal-hw-", "metal3-")):
            item.pop("binaryData", None)
            item.pop("data", None)
        if kind == "ServiceMonitor":
            for field in ("labels", "annotations"):
                marks = item["metadata"].get(field, {})
                item["metadata"][field] = {key: value for key, value in marks.items() if key != WAKE_UP}
    return objects, everything.node_state("win-a")


def assert_state_is(earlier):
    (objects, node), (earlier_objects, earlier_node) = state(), earlier
    pairs = {key: (earlier_objects.get(key), objects.get(key)) for key in {*objects, *earlier_objects}}
    differences = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    assert not differences, pformat(differences)
    assert node == earlier_node


def assert_data_flows(step, env=None):
    hops = playbooks.verify(ONE_NODE, env=env)
    assert broken(hops) == []
    assert {hop["role"] for hop in hops} == set(ROLES.values())
    if shutil.which("fluentd"):
        windows.append("win-a", POD_LOG, pod_line(f"release {step}"))
        wait_for(lambda: store.records(f"message:(release AND {step})"), f"the line of {step}")


def test_the_first_release_installs(first, states):
    with as_before_openshift_4_20():
        play("install", ONE_NODE, env=first, blindspot_roles="all", **SETTINGS)
    states["installed"] = state()
    windows.append("win-a", POD_LOG, pod_line("release installed"))


def test_this_tree_upgrades_it_and_keeps_its_settings(api, reader):
    result = reader.follow(PAGE, "Upgrade")
    for role in ROLES.values():
        assert f"{role} in the cluster: release 0.1.0 -> " in result
    assert_data_flows("upgraded")
    assert api.get("Endpoints", "windows-exporter", "openshift-windows")["subsets"][0]["ports"][0]["port"] == 9300
    with api_writes() as writes:
        assert play("install", ONE_NODE, blindspot_roles="all", **SETTINGS).changed == 0
    assert [write for write in writes if "portforward" not in write] == []


def test_the_first_release_rolls_it_back(first, states, reader):
    reader.follow(PAGE, "Roll back")
    windows.run("win-a", docs.example(PAGE, "Going back to release 0.1.0"))
    assert_data_flows("downgraded", first)
    assert_state_is(states["installed"])
    if shutil.which("fluentd"):
        assert len(store.records("message:release")) == 3, "each line once: the positions survive"


def test_uninstall_leaves_nothing(first, states):
    play("uninstall", ONE_NODE, env=first)
    assert_state_is(states["untouched"])
