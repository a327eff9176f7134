"""The hosts of each play."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._core.roles import ROLES
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.itinerary import Failure, Itinerary, Visit

LOGS = "windows_logging"
VISITS = [Visit(None, ["east"], ["e1", "e2", "e3"], ROLES), Visit(None, ["west"], ["w1"], [LOGS, "baremetal_hw"])]


def failed(host, stops):
    return {host: Failure(host, "", stops=stops)}


@given(st.lists(st.integers(0, 7), max_size=4), st.integers(1, 3))
def test_a_batch_has_some_nodes_of_every_cluster_that_has_any_left(counts, size):
    left = [[f"{number}-{node}" for node in range(count)] for number, count in enumerate(counts)]
    visits = [Visit(None, [], nodes, [LOGS]) for nodes in left]
    for batch in Itinerary("install", visits, "", size).batches(LOGS, {}, ()):
        assert batch == [node for nodes in left for node in nodes[:size]]
        left = [nodes[size:] for nodes in left]
    assert not any(left)


def test_an_upgrade_goes_one_by_one_only_where_it_works_on_the_node():
    assert Itinerary("upgrade", VISITS, "").batches(LOGS, {}, ["e2", "w1"]) == [["e2", "w1"], ["e1", "e3"]]


@pytest.mark.parametrize(
    ("operation", "stops", "going"),
    [("install", "cluster", "w1"), ("install", "batches", "e2 e3 w1"), ("reconcile", "cluster", "e2 e3 w1")],
)
def test_a_failure_stops_at_most_its_own_cluster(operation, stops, going):
    assert Itinerary(operation, VISITS, "").batches(LOGS, failed("e1", stops), ()) == [going.split()]


@pytest.mark.parametrize(
    ("operation", "stops", "held"),
    [
        ("upgrade", "batches", ["e2"]),
        ("upgrade", "nothing", []),
        ("install", "batches", []),
        ("reconcile", "batches", []),
    ],
)
def test_only_a_rolling_change_holds_later_nodes_back(operation, stops, held):
    itinerary = Itinerary(operation, VISITS, "")
    assert [host for host in ("e2", "w1") if itinerary.holds_back(host, failed("e1", stops))] == held


def test_a_clusters_only_role_needs_no_check_of_its_own():
    assert Itinerary("install", VISITS, "").hosts("baremetal_hw", "check", {}) == ["east"]
    assert Itinerary("upgrade", VISITS, "").hosts("baremetal_hw", "check", {}) == ["east", "west"]


@pytest.mark.parametrize(("knows_all_nodes", "hosts"), [(True, ["bare"]), (False, [])])
def test_uninstall_forgets_the_nodes_only_if_none_can_be_hidden(knows_all_nodes, hosts):
    itinerary = Itinerary("uninstall", [*VISITS, Visit(None, ["bare"], [], ROLES)], "", knows_all_nodes=knows_all_nodes)
    assert itinerary.hosts(LOGS, "without_nodes", {}) == hosts
