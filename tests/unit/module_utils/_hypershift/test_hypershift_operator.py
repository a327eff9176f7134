import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift import hypershift_operator as operator


def deployment(**container):
    return {"spec": {"template": {"spec": {"containers": [{"name": "proxy"}, {"name": "operator", **container}]}}}}


@pytest.mark.parametrize(
    ("flags", "changed"),
    [
        ("", "--metrics-set All"),
        ("--a b", "--a b --metrics-set All"),
        ("--metrics-set SRE --a", "--metrics-set All --a"),
        ("--a --metrics-set=sre", "--a --metrics-set=All"),
    ],
)
def test_install_flags_change_and_come_back(flags, changed):
    assert operator.with_flagged_set(flags, "All") == changed
    assert operator.with_flagged_set(changed, operator.flagged_set(flags)) == flags


@pytest.mark.parametrize(("suffix", "writes"), [("", True), ("=true", True), ("=false", False), ("-not", False)])
def test_the_telemetry_flag(suffix, writes):
    assert operator.writes_telemetry(deployment(args=["run", operator.TELEMETRY_FLAG + suffix])) == writes


@pytest.mark.parametrize("before", [{}, {"env": [{"name": "METRICS_SET", "value": "sre"}, {"name": "Z"}]}])
def test_the_variable_changes_and_comes_back(before):
    item = deployment(**before)
    was = operator.variable(item)
    operator.set_variable(item, {"name": "METRICS_SET", "value": "all"})
    assert operator.current_set(item) == "All"
    operator.set_variable(item, was)
    assert item == deployment(**before)
