"""A role that is not installed reads nothing that could fail another role's run."""

import re

import pytest

from lab import monitoring
from lab.hypershift import cmo
from support import playbooks

pytestmark = pytest.mark.lab("cluster")


@pytest.mark.parametrize("playbook", ["upgrade", "reconcile"])
def test_they_read_only_their_records(api, playbook):
    usual = api.get("ConfigMap", "telemetry-config", monitoring.NAMESPACE)
    api.apply(cmo.allow_list(['{"a.name.of.prometheus.3"}']))
    try:
        with playbooks.api_requests() as requests:
            assert playbooks.play(playbook, "--limit=localhost").changed == 0
    finally:
        if usual:
            api.patch("ConfigMap", "telemetry-config", monitoring.NAMESPACE, {"data": usual["data"]})
        else:
            api.delete("ConfigMap", "telemetry-config", monitoring.NAMESPACE)
    assert any("/configmaps/blindspot-hypershift-metrics" in one for one in requests)
    assert [one for one in requests if re.search("openshift-monitoring|prometheusrules|imagestreams", one)] == []
