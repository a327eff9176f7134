"""What the rulebook's source notices in a real API server, with the rights of the manual's account."""

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._kube import record
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import Cluster
from ansible_collections.blindspot.openshift.plugins.plugin_utils._follow import changes
from ansible_collections.blindspot.openshift.plugins.plugin_utils._follow.watches import Watches
from lab.api import manifest
from lab.hypershift import PLANES, planes
from lab.world import wait_for
from support import eventually, least_rights
from support.hypershift import others_rule, present

pytestmark = pytest.mark.lab("hypershift")
ALPHA = PLANES[0]


@pytest.fixture(scope="module")
def watches(api, tmp_path_factory):
    with least_rights.account(api, tmp_path_factory.mktemp("least")) as environment:
        watches = Watches(Cluster.connect({"kubeconfig": environment["KUBECONFIG"]}))
        wait_for(watches.is_complete, "the first lists")
        yield watches
        watches.stop()


def news_since(watches):
    told = watches.view()

    def news():
        event = changes.between(told, watches.view())
        return event and (event["roles"], event["reasons"])

    return news


def test_monitors_and_rules_of_any_owner_beside_a_plane_but_not_ours_nor_those_elsewhere(api, watches):
    ours, news = others_rule(ALPHA.namespace), news_since(watches)
    ours["metadata"].update(name="ours", labels={record.PART_OF: record.applyset_id("hypershift_metrics")})
    pods = manifest("PodMonitor", "theirs", ALPHA.namespace, spec={"selector": {}, "podMetricsEndpoints": []})
    with present(api, ours, others_rule("default"), others_rule(ALPHA.namespace), pods):
        reasons = [f"{kind} {ALPHA.namespace}/theirs appeared" for kind in ("PodMonitor", "PrometheusRule")]
        eventually(news, (["hypershift_metrics"], reasons), 20)
    eventually(news, None)


def test_the_network_operators_monitor_and_then_its_key(api, watches):
    (secret, monitor), news = ALPHA.network_monitor(), news_since(watches)
    name = f"ServiceMonitor {ALPHA.namespace}/{planes.MULTUS_MONITOR}"
    with present(api, monitor):
        eventually(news, (["hypershift_metrics"], [f"{name} appeared"]), 20)
        news = news_since(watches)
        with present(api, secret):
            eventually(news, (["hypershift_metrics"], [f"{name} changed"]), 20)
