from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.components import BY_KEY
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.series_estimate import expected_series

HIGHLY_AVAILABLE = dict.fromkeys(BY_KEY, 3)


def test_the_estimate_follows_the_set_and_the_replicas():
    telemetry, sre, everything = (expected_series(name, HIGHLY_AVAILABLE) for name in ("Telemetry", "SRE", "All"))
    assert 0 < telemetry < sre < everything == 130_000
    assert expected_series("All", dict.fromkeys(BY_KEY, 1)) == 43_333


def test_counted_series_replace_the_estimate():
    assert expected_series("SRE", {"etcd": 3, "cvo": 1}, {"etcd": 100, "cvo": 7}) == 307
