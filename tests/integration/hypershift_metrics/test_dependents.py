"""A plane stays with user workload monitoring where HyperShift itself needs it there. None of this waits for data."""

import pytest

from lab.hypershift import PLANES, planes
from support import hypershift as role

pytestmark = pytest.mark.lab("hypershift")
QUERIES = planes.operator(ENABLE_CVO_MANAGEMENT_CLUSTER_METRICS_ACCESS="1")
TELEMETRY = planes.operator("--enable-uwm-telemetry-remote-write")
CASES = [
    pytest.param("self_managed", QUERIES, "judges update risks", id="queries"),
    pytest.param("managed", TELEMETRY, "end its telemetry to Red Hat", id="telemetry"),
    pytest.param("managed", QUERIES, "judges update risks", id="managed-queries", marks=pytest.mark.slow),
]


@pytest.fixture(autouse=True)
def monitoring_on(api):
    with role.present(api, role.config(role.SWITCH, "enableUserWorkload: true\n")):
        yield


@pytest.mark.parametrize(("mode", "operator", "harm"), CASES)
def test_no_plane_would_be_opted_out_and_the_warning_says_why(api, mode, operator, harm):
    with role.replaced(api, operator, planes.operator()):
        preview = role.apply("--check", "--diff", hypershift_metrics_mode=mode)
    assert harm in preview
    assert "hypershift_metrics_silence_others" in preview
    assert [plane for plane in PLANES if f"Namespace {plane.namespace}" in preview] == []


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "operator", "harm"), CASES[:2])
def test_an_earlier_opt_out_is_taken_back_unless_the_user_accepts_the_loss(api, mode, operator, harm):
    def opted_out():
        return [role.opted_out(api, plane) for plane in PLANES]

    try:
        with role.replaced(api, operator, planes.operator()):
            assert harm in role.apply(hypershift_metrics_mode=mode, hypershift_metrics_silence_others=True)
            assert opted_out() == [True, True]
            role.apply(hypershift_metrics_mode=mode)
            assert opted_out() == [False, False]
    finally:
        role.uninstall()
