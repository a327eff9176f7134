"""Release 0.1.0 pushed untyped series, and a Pushgateway takes a metric in one type only."""

import os
import subprocess
import time

import pytest

from lab import prometheus_tools
from lab.hypershift import PLANES
from support import docs, eventually, releases
from support.hypershift_outlets import play, table

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]


def bounds_pushed_from_now_on(api, expected):
    fresh = f"and on (instance) push_time_seconds > {time.time()}"
    query = f'etcd_disk_wal_fsync_duration_seconds_bucket{{le="+Inf"}} {fresh}'
    pods = {pod["metadata"]["name"] for pod in PLANES[0].pods(api, "etcd")}
    eventually(lambda: set(table(query, "instance", "GUEST_PROMETHEUS_URL")), pods, 120)
    whole = f'apiserver_request_duration_seconds_bucket{{le=~"1|1.0"}} {fresh}'
    eventually(lambda: set(table(whole, "le", "GUEST_PROMETHEUS_URL")), {expected}, 120)


def restart_pushgateway_as_the_manual_says():
    _oc, *words = docs.example("2-tasks/upgrade-and-roll-back.md", "Going back to release 0.1.0", "sh").split()
    subprocess.run(["kubectl", "--kubeconfig", os.environ["GUEST_KUBECONFIG"], *words], check=True)


def test_a_guest_gets_its_series_after_the_upgrade_and_after_the_way_back(api, tmp_path):
    first = releases.released("0.1.0", tmp_path)
    play("install", env=first, mode="managed", guest_push=True, fleet=False, set="SRE", blindspot_wait=False)
    try:
        bounds_pushed_from_now_on(api, "1")
        play("upgrade")
        bounds_pushed_from_now_on(api, "1.0" if prometheus_tools.is_version_3() else "1")
        play("downgrade", env=first)
        restart_pushgateway_as_the_manual_says()
        bounds_pushed_from_now_on(api, "1")
    finally:
        play("uninstall", env=first)
