"""One story for each earlier release, in order: it installs all five roles, this tree upgrades them, and it goes back.

Release 0.1.0 sends its logs to Elasticsearch, and the later ones to a LokiStack.
"""

import os
import shutil
import threading
import time
from contextlib import contextmanager, nullcontext
from itertools import pairwise
from pprint import pformat

import pytest
import requests

from lab import logging as store
from lab import loki, windows
from lab.api import Api
from lab.demo import ROLES
from lab.world import wait_for
from support import docs, everything, playbooks, releases
from support.everything import ONE_NODE
from support.log_node import fresh
from support.playbooks import api_writes, broken, dump, play
from support.reader import Reader
from support.stored import POD_LOG, SETTINGS

pytestmark = [pytest.mark.lab(*ROLES, "loki"), pytest.mark.slow]
FIRST, LAST = "0.1.0", list(releases.COMMITS)[-1]
PAGE = "2-tasks/upgrade-and-roll-back.md"
RESTART_SECONDS = 30  # OpenShift's scrape interval
WAKE_UP = "blindspot.openshift/tls-version"  # the mirror's mark for prometheus-operator


@pytest.fixture(scope="module", params=releases.COMMITS)
def version(request, api):
    if request.param != FIRST:
        loki.move_in(api)
    yield request.param
    loki.move_out(api)
    shutil.rmtree(windows.drive("win-a") / "var/log/pods", ignore_errors=True)


@pytest.fixture(scope="module")
def earlier(version, tmp_path_factory):
    return releases.released(version, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def reader(version, tmp_path_factory):
    reader = Reader(tmp_path_factory.mktemp("reader"))
    reader.take_the_labs_inventory("win-a")
    reader.replacements = {releases.COMMITS[LAST]: releases.COMMITS[version], f"{LAST} ->": f"{version} ->"}
    return reader


@pytest.fixture(scope="module")
def states(version):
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
        if item.get("type") == "kubernetes.io/service-account-token":  # the way back makes new ones
            del item["data"]["token"], item["metadata"]["annotations"]["kubernetes.io/service-account.uid"]
            item["metadata"]["labels"].pop("kubernetes.io/legacy-token-last-used", None)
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


def longest_silence(job, since):
    """The most seconds between two scrapes of the node that succeeded, either way."""
    query = {"query": f'up{{job="{job}",instance="win-a"}}[{int(time.time() - since) + 5}s]'}
    series = requests.get(f"{os.environ['PROMETHEUS_URL']}/api/v1/query", query, timeout=30).json()["data"]["result"]
    times = sorted([since, time.time(), *(at for one in series for at, value in one["values"] if value == "1")])
    return max(later - earlier for earlier, later in pairwise(times))


def lines(version):
    found = store.records("message:release") if version == FIRST else loki.records('{log_type="application"}')
    return [record["message"].split()[1] for record in found if record["message"].startswith("release ")]


def write(step):
    windows.append("win-a", POD_LOG, fresh(f"release {step}"))


def assert_data_flows(version, step, env=None):
    hops = playbooks.verify(ONE_NODE, env=env)
    assert broken(hops) == []
    assert {hop["role"] for hop in hops} == set(ROLES.values())
    if shutil.which("fluentd"):
        write(step)
        wait_for(lambda: step in lines(version), f"the line of {step}")


def test_the_earlier_release_installs(version, earlier, states):
    with as_before_openshift_4_20() if version == FIRST else nullcontext():
        play("install", ONE_NODE, env=earlier, blindspot_roles="all", **SETTINGS)
    states["installed"] = state()
    write("installed")


def test_this_tree_upgrades_it_and_keeps_its_settings(version, api, reader):
    began = time.time()
    result = reader.follow(PAGE, "Upgrade")
    assert longest_silence("windows-exporter", began) < RESTART_SECONDS
    assert version == FIRST or longest_silence("windows-logging", began) < RESTART_SECONDS
    accounts = {one["metadata"]["name"] for one in api.list("ServiceAccount", "openshift-windows-logging")}
    assert accounts == {"default", "reader-win-a", *([] if version == FIRST else ["writer-win-a"])}
    for role in ROLES.values():
        assert f"{role} in the cluster: release {version} -> " in result
    assert_data_flows(version, "upgraded")
    assert api.get("Endpoints", "windows-exporter", "openshift-windows")["subsets"][0]["ports"][0]["port"] == 9300
    with api_writes() as writes:
        assert play("install", ONE_NODE, blindspot_roles="all", **SETTINGS).changed == 0
    assert [write for write in writes if "portforward" not in write] == []


def test_the_earlier_release_rolls_it_back(version, earlier, states, reader):
    reader.follow(PAGE, "Roll back")
    if version == FIRST:
        windows.run("win-a", docs.example(PAGE, "Going back to release 0.1.0"))
    assert_data_flows(version, "downgraded", earlier)
    assert_state_is(states["installed"])


@pytest.mark.skipif(not shutil.which("fluentd"), reason="fluentd IS NOT ON PATH: no line was followed")
def test_each_line_has_arrived_once(version):
    assert lines(version) == ["installed", "upgraded", "downgraded"]


def test_uninstall_leaves_nothing(earlier, states):
    play("uninstall", ONE_NODE, env=earlier)
    assert_state_is(states["untouched"])
