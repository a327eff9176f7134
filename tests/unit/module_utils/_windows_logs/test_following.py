"""The cluster changes under nodes that follow a forwarder."""

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import jobs
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging
from lab.loki import SPEC
from support.memory_cluster import context
from support.planning import plan, recorded

OPERATIONS = ("install", "upgrade", "reconcile")
DROP = {"name": "cards", "type": "drop", "drop": [{"test": [{"field": ".message", "matches": "[a&&b]"}]}]}
DROPPING = {**SPEC["pipelines"][0], "name": "strict", "filterRefs": ["cards"]}


def cluster(*specs, unready=(), has_elasticsearch=True):
    listed = [
        {"place": f"a/{number}", "spec": spec, "ready": number not in unready, "reason": "it restarts"}
        for number, spec in enumerate(specs)
    ]
    return {"forwarders": listed, "offer": has_elasticsearch}


def installed(facts, is_from_0_2_0=False):
    state = recorded(Logging, plan(Logging, facts=facts))
    if is_from_0_2_0:
        del state["nodes"]["n"]["forwarder"]
    return state


def followed(job):
    return Logging.planner.entry(job)["forwarder"]


@pytest.mark.parametrize("is_from_0_2_0", [False, True])
@pytest.mark.parametrize("name", ["n", "new"])
@pytest.mark.parametrize("operation", ["install", "reconcile"])
@pytest.mark.parametrize(
    ("now", "cause"),
    [
        (cluster(SPEC, unready=[0]), "a/0 is not ready: it restarts"),
        (cluster(SPEC, SPEC, unready=[0], has_elasticsearch=False), "a/0 is not ready|one of several"),
        (cluster(), "is gone"),
    ],
)
def test_no_node_moves_while_its_forwarder_is_away(now, cause, operation, name, is_from_0_2_0):
    with pytest.raises(InputError, match=cause):
        plan(Logging, operation, installed(cluster(SPEC), is_from_0_2_0), name, required=False, facts=now)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_second_forwarder_changes_nothing(operation):
    assert followed(plan(Logging, operation, installed(cluster(SPEC)), facts=cluster(SPEC, SPEC))) == "a/0"


def test_only_an_admin_moves_the_nodes_to_another_store():
    old, new = installed(cluster()), installed(cluster(SPEC))
    assert [followed(plan(Logging, one, old, facts=cluster(SPEC))) for one in OPERATIONS] == ["a/0", "none", "none"]
    assert followed(plan(Logging, state=new, facts=cluster(), reset=["windows_logging_forwarder"])) == "none"
    assert followed(plan(Logging, state=new, facts=cluster(SPEC), es_layout="daily")) == "none"
    with pytest.raises(InputError, match="is gone"):
        plan(Logging, "reconcile", new, facts=cluster(), reset=["all"])


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("pipelines", [[DROPPING], []])
def test_a_node_stops_if_nothing_is_left_to_follow(operation, pipelines):
    now = cluster({**SPEC, "filters": [DROP], "pipelines": pipelines})
    job = plan(Logging, operation, installed(cluster(SPEC)), required=False, facts=now)
    assert (job.action, "stops sending" in job.failure) == (jobs.STOP, True)


@pytest.mark.parametrize(("operation", "given"), [("install", {"outputs": ["stor"]}), ("render", {})])
def test_a_mistyped_setting_and_a_render_stop_no_node(operation, given):
    now = cluster({**SPEC, "filters": [DROP], "pipelines": [DROPPING]})
    with pytest.raises(InputError):
        plan(Logging, operation, installed(cluster(SPEC)), facts=now, **given)


def test_reconcile_fails_for_a_pipeline_that_it_leaves_out_until_an_admin_accepts_that():
    now = cluster({**SPEC, "filters": [DROP], "pipelines": [*SPEC["pipelines"], DROPPING]})
    job = plan(Logging, "reconcile", installed(cluster(SPEC)), facts=now)
    assert (job.action, "pipelines[strict] is left out" in job.failure) == (jobs.INSTALL, True)
    assert plan(Logging, "reconcile", installed(now), facts=now).failure == ""


def test_a_plan_is_out_of_date_once_its_forwarder_has_changed():
    job = plan(Logging, facts=cluster(SPEC))
    specs = (SPEC, {**SPEC, "filters": [DROP]})
    live = [manifest("observability.openshift.io/v1", "ClusterLogForwarder", "0", "a", spec=spec) for spec in specs]
    assert [Logging.planner.holds(job, context(one).facts) for one in live] == [True, False]
