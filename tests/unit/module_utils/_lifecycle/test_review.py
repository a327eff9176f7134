import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.record import Record
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle import review
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.lifecycle import Lifecycle
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.feature import Monitoring
from ansible_collections.blindspot.openshift.plugins.plugin_utils._features import CLUSTER_FEATURES
from support.memory_cluster import MemoryCluster, context
from support.planning import plan, recorded


def checked(role, earlier=None, operation="install", is_external=False, **given):
    """The list of what changes, and the warnings that come before the first write."""
    feature, stored, warnings = CLUSTER_FEATURES[role], [], []
    if earlier is not None:
        stored = [Record(role, "1.0.0", feature.decide(context(**earlier)).state, is_external=is_external).manifest()]
        stored[0]["metadata"]["resourceVersion"] = "1"
    run = Run(operation, "1.0.0", wait=False)
    lifecycle = Lifecycle(feature, MemoryCluster(*stored), run, given, {}, str, True, True, warnings.append)
    return lifecycle.change()["review"], warnings


def test_the_list_has_settings_destinations_and_what_is_not_ours():
    lines, _warnings = checked("hypershift_metrics", fleet=False)
    assert lines[0] == "setting: hypershift_metrics_fleet: true -> false"
    assert "data: the control planes' metrics go to user workload monitoring" in lines
    assert "not ours: create ConfigMap openshift-monitoring/cluster-monitoring-config" in lines


def test_install_warns_of_a_setting_that_is_not_given_again():
    (warning,) = checked("systemd_exporter", {"alerts": True})[1]
    assert warning.startswith("systemd_exporter_alerts is not given, so this run changes it from true to false.")
    assert "blindspot_objects is not given" in checked("systemd_exporter", {}, is_external=True)[1][0]


@pytest.mark.parametrize(
    ("earlier", "now"),
    [({"alerts": True}, {"alerts": False}), ({"alerts": False}, {}), ({"alerts": True}, {"operation": "upgrade"})],
)
def test_no_warning_if_it_is_given_or_stays(earlier, now):
    assert checked("systemd_exporter", earlier, **now)[1] == []


def resets(feature, earlier, **now):
    before, after = (
        recorded(
            feature,
            *(plan(feature, name=name, node=None, node_ip=f"192.0.2.{ord(name)}", **given) for name in "ab"),
            live=(),
        )
        for given in (earlier, now)
    )
    return review.resets(review.changes(feature.variables, feature().settings(before), feature().settings(after)))


def test_a_version_that_moves_and_a_secret_that_goes_are_named_once_for_all_nodes():
    (warning,) = resets(Monitoring, {"version": "0.30.4"})
    assert "windows_monitoring_version is not given, so this run changes it from 0.30.4 to 0.31.8 on a, b." in warning
    assert resets(Monitoring, {"version": "0.31.8"}) == []
    (warning,) = resets(Logging, {"es_host": "store", "secrets": ["es_ca_cert"]}, es_host="store")
    assert "windows_logging_es_ca_cert is not given, so this run changes it from (a secret) to (not set)" in warning


def test_of_a_long_list_only_the_difference_shows():
    units = [f"unit-{number}" for number in range(40)]
    lines, _warnings = checked("systemd_exporter", {"units": units}, units=[*units[1:], "new"])
    assert lines[0] == 'setting: systemd_exporter_units: ["...", "unit-0"] -> ["...", "new"]'
