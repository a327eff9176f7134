"""The mirror converges by itself, and `verify` names what it cannot mend."""

import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from lab import machines, monitoring, pods
from lab.hypershift import PLANES, telemeter
from lab.world import HOST, wait_for
from support import hypershift as role
from support import playbooks

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]
ALPHA = PLANES[0]


@pytest.fixture(scope="module", autouse=True)
def installed():
    try:
        yield role.install()
    finally:
        role.uninstall()


@contextmanager
def cut_off(pod):
    route = [*machines.enter(f"pods/{pod['metadata']['uid']}"), "ip", "route"]
    subprocess.run([*route, "add", "blackhole", HOST], check=True)
    try:
        yield
    finally:
        subprocess.run([*route, "del", "blackhole", HOST], check=True)


def test_killed(api):
    os.kill(int((pods.folder_of(role.mirror_pod(api)) / "control-plane-mirror.pid").read_text()), signal.SIGKILL)
    ALPHA.replace_pod(api, "etcd")
    role.await_scraped_once(api, ALPHA)
    assert role.mirror_pod(api)["status"]["containerStatuses"][0]["restartCount"] == 1


def test_cut_off_from_the_api_server(api):
    with cut_off(role.mirror_pod(api)):
        ALPHA.replace_pod(api, "etcd")
        assert (ALPHA.cluster, "addresses") in playbooks.broken(role.verify(fails=True))
        assert len(role.targets(ALPHA)) == len(ALPHA.pods(api))
    role.await_scraped_once(api, ALPHA, timeout=120)


def test_a_new_token_and_a_new_serving_certificate(api):
    pod = role.mirror_pod(api)
    api.delete("ServiceAccount", "control-plane-mirror", role.PROGRAMS)  # which voids the old token
    api.delete("Secret", "control-plane-mirror-tls", role.PROGRAMS)
    role.apply()
    next(pods.folder_of(pod).glob("volumes/kube-api-access-*/token")).unlink()
    ALPHA.replace_pod(api, "etcd")
    role.await_scraped_once(api, ALPHA)
    wait_for(lambda: monitoring.query("min_over_time(hypershift_mirror_api_up[6s]) == 1"), "its metrics")
    assert role.mirror_pod(api)["metadata"]["uid"] == pod["metadata"]["uid"]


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
