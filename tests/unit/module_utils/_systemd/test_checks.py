import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._systemd.checks import drops_restarts
from support import reference
from support.patterns import in_time


@pytest.mark.parametrize(
    ("release", "profile"),
    [("ocp4.5", ""), ("ocp4.22", ""), ("ocp4.22", "minimal-"), ("main-2026-08", ""), ("main-2026-08", "minimal-")],
)
def test_only_the_real_minimal_profile_drops_the_series(release, profile):
    monitor = yaml.safe_load(reference(f"systemd/{release}/node-exporter-{profile}service-monitor.yaml").read_text())
    assert drops_restarts(monitor) == bool(profile)


@pytest.mark.parametrize(
    ("pattern", "drops"), [("([a-z]+_?)+_bucket", False), ("[[:alpha:]]+_service_.*", True), ("(?=s).*", False)]
)
def test_a_monitors_pattern_is_read_as_prometheus_reads_it(pattern, drops):
    rule = {"action": "drop", "sourceLabels": ["__name__"], "regex": pattern}
    with in_time():
        assert drops_restarts({"spec": {"endpoints": [{"metricRelabelings": [rule]}]}}) == drops
