from support.reviewing import checked


def test_the_list_has_settings_destinations_and_what_is_not_ours():
    lines, _warnings = checked("hypershift_metrics", fleet=False)
    assert lines[0] == "setting: hypershift_metrics_fleet: true -> false"
    assert "data: the control planes' metrics go to user workload monitoring" in lines
    assert "not ours: create ConfigMap openshift-monitoring/cluster-monitoring-config" in lines


def test_of_a_long_list_only_the_difference_shows():
    units = [f"unit-{number}" for number in range(40)]
    lines, _warnings = checked("systemd_exporter", {"units": units}, units=[*units[1:], "new"])
    assert lines[0] == 'setting: systemd_exporter_units: ["...", "unit-0"] -> ["...", "new"]'
