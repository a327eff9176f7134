"""Planes that are adopted one after the other, under an operator that wakes only when OpenShift's would."""

import os

import pytest

from lab import monitoring
from lab.hypershift import PLANES
from lab.hypershift.planes import Plane
from lab.world import wait_for
from support import eventually, playbooks
from support import hypershift as role

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]
ALPHA, BETA = PLANES


@pytest.fixture(autouse=True)
def removed():
    yield
    role.uninstall()


def copied_alerts(api, plane):
    rules = api.list("PrometheusRule", role.mirror_namespace(api, plane))
    return [one for item in rules for group in item["spec"]["groups"] for one in group["rules"] if "alert" in one]


def holds(alert):
    return bool(monitoring.query(alert["expr"], os.environ["UWM_URL"]))


def test_an_adoption_that_fails_or_is_slow_raises_no_alert_and_a_missing_component_does(api):
    plane = Plane("clusters", "slow")  # no earlier test has left series of it
    plane.create(api)
    chosen = {"hypershift_metrics_clusters": plane.name}
    stuck = {**chosen, "blindspot_image": "registry.example/never-arrives"}
    try:
        failure = role.install(fails=True, blindspot_wait_timeout=5, **stuck)
        assert "not scraped through the mirror" in failure
        assert "ImagePullBackOff" in failure
        assert not role.opted_out(api, plane)
        assert copied_alerts(api, plane) == []
        assert ("cluster", "objects") not in playbooks.broken(role.verify(fails=True))

        role.apply(**stuck)  # which opts out at once
        (alert,) = copied_alerts(api, plane)
        assert not holds(alert)

        role.install(**chosen, blindspot_reset="blindspot_image")
        assert copied_alerts(api, plane) == [alert]
        assert not holds(alert)
        (pod,) = plane.pods(api, "ignition-server")
        api.delete("Pod", pod["metadata"]["name"], plane.namespace, gracePeriodSeconds=0)
        wait_for(lambda: holds(alert), "the alert about a component that is gone")
    finally:
        plane.delete(api)
        wait_for(lambda: not api.get("Namespace", plane.namespace), "the plane to go")


def test_a_second_plane_is_scraped_and_so_are_its_renewed_certificates(api):
    role.install(hypershift_metrics_clusters=ALPHA.name)
    role.install(blindspot_wait_timeout=75, blindspot_reset="hypershift_metrics_clusters")
    role.await_scraped_once(api, BETA)
    BETA.issue_certificates(api)
    BETA.replace_pod(api, "etcd")  # only the new certificates can bring this one up
    role.await_scraped_once(api, BETA)


def test_a_reconcile_for_the_changed_planes_leaves_nothing_for_the_full_one_and_reads_no_other_plane(api):
    def reconcile(**variables):
        return playbooks.play("reconcile", **role.ROLE, **variables)

    plane = Plane("clusters", "newcomer")
    role.apply()
    try:
        for change in (plane.create, plane.delete):
            change(api)
            with playbooks.api_requests() as requests:
                assert reconcile(blindspot_changed_planes=[plane.namespace], blindspot_wait=False).changed
            assert [one for one in requests if f"/namespaces/{ALPHA.namespace}/" in one] == []
            # A deleted plane's mirror goes with its namespace, which takes Kubernetes a while.
            eventually(lambda: bool(role.mirror_namespace(api, plane)), change == plane.create)
            with playbooks.api_writes() as writes:
                result = reconcile(blindspot_wait=False)
            # Only the full run can tell that no object of ours is left in the deleted plane's namespaces.
            bookkeeping = ("/selfsubjectaccessreviews", "/leases", "/configmaps/blindspot-hypershift-metrics")
            allowed = bookkeeping if change == plane.delete else ()
            assert [write for write in writes if not any(part in write for part in allowed)] == [], result
            assert bool(role.mirror_namespace(api, ALPHA))
    finally:
        plane.delete(api)
