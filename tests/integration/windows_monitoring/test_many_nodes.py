"""More nodes than Kubernetes mirrors from one Endpoints object."""

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows.targets import Targets
from lab import monitoring
from lab.api import manifest
from lab.world import wait_for

pytestmark = [pytest.mark.lab("monitoring"), pytest.mark.slow]
NAME, NAMESPACE = "many-nodes", "openshift-many-nodes"


def test_each_is_in_an_endpoint_slice_and_a_target_of_the_one_job(api):
    nodes = {f"n{number}": {"ip": f"2001:db8::{number + 1:x}", "port": 9182, "tls": False} for number in range(1001)}
    namespace = manifest("Namespace", NAMESPACE, labels={"openshift.io/cluster-monitoring": "true"})
    api.apply(namespace, *Targets(NAME, NAME, 9182).objects(nodes, {}, False, False))
    try:
        wait_for(
            lambda: sum(len(one["endpoints"]) for one in api.list("EndpointSlice", NAMESPACE)) == 1001, "the slices"
        )
        wait_for(lambda: monitoring.query(f'count(up{{job="{NAME}", service="{NAME}"}}) == 1001'), "the targets", 90)
    finally:
        api.delete("Namespace", NAMESPACE)
