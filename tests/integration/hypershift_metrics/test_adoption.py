"""Planes that are adopted one after the other, under an operator that wakes only when OpenShift's would."""

import pytest

from lab.hypershift import PLANES
from support import hypershift as role

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]
ALPHA, BETA = PLANES


@pytest.fixture(autouse=True)
def removed():
    yield
    role.uninstall()


def test_a_second_plane_is_scraped_and_so_are_its_renewed_certificates(api):
    role.install(hypershift_metrics_clusters=ALPHA.name)
    role.install(blindspot_wait_timeout=75)
    role.await_scraped_once(api, BETA)
    BETA.issue_certificates(api)
    BETA.replace_pod(api, "etcd")  # only the new certificates can bring this one up
    role.await_scraped_once(api, BETA)
