"""What wakes the lab's prometheus-operator. The real one and its stand-in must both pass."""

import os
import time

import pytest
import requests

from lab import monitoring
from lab.api import manifest
from lab.monitoring import service_ca
from lab.world import wait_for
from support import hypershift as role

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]
QUIET = 6  # seconds in which an operator that had noticed would have acted


def monitor(name, namespace, **endpoint):
    return manifest("ServiceMonitor", name, namespace, spec={"selector": {}, "endpoints": [{"port": "x", **endpoint}]})


@pytest.mark.parametrize(("url", "labels"), [("PROMETHEUS_URL", monitoring.MONITORED), ("UWM_URL", {})])
def test_a_rejected_monitor_is_read_again_for_a_label_but_not_for_its_secret_or_an_annotation(api, url, labels):
    namespace = url.lower().replace("_", "-")

    def is_loaded(name):
        config = requests.get(f"{os.environ[url]}/api/v1/status/config", timeout=30).text
        return f"serviceMonitor/{namespace}/{name}/0" in config

    tls = {"ca": {"secret": {"name": "late", "key": "ca.crt"}}}
    objects = (
        role.config(role.SWITCH, "enableUserWorkload: true\n"),
        manifest("Namespace", namespace, labels=labels),
        monitor("waiting", namespace, tlsConfig=tls),
        monitor("plain", namespace),
    )
    with role.present(api, *objects):
        wait_for(lambda: is_loaded("plain"), "the monitor that needs no Secret")
        time.sleep(QUIET)  # the operator's own writes wake it once more
        api.apply(manifest("Secret", "late", namespace, stringData={"ca.crt": service_ca.authority().cert.read_text()}))
        api.patch("ServiceMonitor", "waiting", namespace, {"metadata": {"annotations": {"wake": "up"}}})
        time.sleep(QUIET)
        assert not is_loaded("waiting")
        api.patch("ServiceMonitor", "waiting", namespace, {"metadata": {"labels": {"wake": "up"}}})
        wait_for(lambda: is_loaded("waiting"), "the monitor with the new label", 60)
    wait_for(lambda: not api.get("Namespace", namespace), "the namespace to go")
