"""The mirror converges by itself, and `verify` names what it cannot mend."""

import pytest

from lab import monitoring
from lab.hypershift import PLANES, telemeter
from lab.world import wait_for
from support import hypershift as role
from support import playbooks, programs

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]
ALPHA = PLANES[0]


@pytest.fixture(scope="module", autouse=True)
def installed():
    try:
        yield role.install()
    finally:
        role.uninstall()


def test_killed(api):
    programs.kill(role.mirror_pod(api))
    ALPHA.replace_pod(api, "etcd")
    role.await_scraped_once(api, ALPHA)
    assert role.mirror_pod(api)["status"]["containerStatuses"][0]["restartCount"] == 1


def test_cut_off_from_the_api_server(api):
    with programs.cut_off(role.mirror_pod(api)):
        ALPHA.replace_pod(api, "etcd")
        assert (ALPHA.cluster, "addresses") in playbooks.broken(role.verify(fails=True))
        assert len(role.targets(ALPHA)) == len(ALPHA.pods(api))
    role.await_scraped_once(api, ALPHA, timeout=120)


def test_a_new_token_and_a_new_serving_certificate(api):
    pod = role.mirror_pod(api)
    programs.rotate_token(api, pod)
    programs.rotate_certificate(api, pod)
    ALPHA.replace_pod(api, "etcd")
    role.await_scraped_once(api, ALPHA)
    wait_for(lambda: monitoring.query("min_over_time(hypershift_mirror_api_up[6s]) == 1"), "its metrics")


def test_emptied_copies_are_filled_again(api):
    namespace = role.mirror_namespace(api, ALPHA)
    for kind, field in (("Secret", "data"), ("Endpoints", "subsets")):
        api.patch(kind, "control-plane", namespace, {field: None})
        wait_for(lambda kind=kind, field=field: api.get(kind, "control-plane", namespace).get(field), field)
    role.await_scraped_once(api, ALPHA)


def test_a_receiver_that_refuses_is_named():
    role.apply(hypershift_metrics_telemetry_url=f"{telemeter.URL}/wrong")
    refused = 'prometheus_remote_storage_samples_failed_total{url=~".*/wrong"} > 0'
    wait_for(lambda: monitoring.query(refused), "a refusal")
    assert playbooks.broken(role.verify(fails=True)) == [("telemetry", "delivery")]
