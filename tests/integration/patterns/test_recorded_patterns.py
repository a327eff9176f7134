import json

import pytest

from support import hypershift as role
from support import playbooks

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]

RECORD = ("ConfigMap", "blindspot-hypershift-metrics", "openshift-config")


def test_upgrade_refuses_a_recorded_pattern_that_prometheus_refuses_and_takes_another(api):
    def upgrade(**variables):
        return playbooks.play("upgrade", **role.ROLE, blindspot_wait=False, **variables)

    role.apply(hypershift_metrics_set="SRE")
    try:
        record = json.loads(api.get(*RECORD)["data"]["record.json"])
        record["state"]["given"]["sre_metrics"] = {"etcd": ["([a-z]{1,63}[.]){1,20}io"]}  # as 0.1.0 accepted it
        api.patch(*RECORD, {"data": {"record.json": json.dumps(record)}})
        assert "hypershift_metrics_sre_metrics.etcd has" in upgrade(fails=True)
        assert upgrade(hypershift_metrics_sre_metrics={"kubeAPIServer": ["([a-z]+_?)+_bucket"]}).changed
    finally:
        role.uninstall()
