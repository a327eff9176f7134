"""A HyperShift management cluster: two hosted control planes, user workload monitoring and Telemeter."""

import os
import sys

from lab import crds, monitoring
from lab.api import Api, manifest
from lab.hypershift import cmo, planes, telemeter
from lab.world import listening

PLANES = (planes.Plane("clusters", "alpha"), planes.Plane("clusters", "beta"))


def provision():
    pass


def start(world):
    api = Api()
    for address in (cmo.ADDRESS, telemeter.ADDRESS, *planes.ADDRESSES):
        world.add_address(address)
    crds.install(api, *(crds.open_schema(kind) for kind in planes.KINDS))
    api.apply(manifest("Namespace", "hypershift"), planes.operator())
    world.export(UWM_URL=cmo.start(world, api), TELEMETRY_URL=telemeter.start_store(world))
    world.inventory["vars"]["hypershift_metrics_telemetry_url"] = telemeter.URL
    for plane in PLANES:
        plane.create(api)
    world.spawn("hypershift", sys.executable, "-m", "lab.hypershift")
    world.wait_until_ready("hypershift", lambda: listening(telemeter.ADDRESS, telemeter.PORT))


def replace_pod(app):
    """Give one replica of the first plane a new name and address."""
    old, new = PLANES[0].replace_pod(Api(), app)
    print(f"{old['metadata']['name']} is now {new['metadata']['name']} at {new['status']['podIP']}")


def demo():
    for plane in PLANES:
        mine = f'{{_id="{plane.cluster_id}"}}'
        targets, kept, sent = (
            sum(value for _, value in monitoring.query(expression, os.environ[store]))
            for expression, store in (
                (f"count_over_time(up{mine}[10s]) > bool 0", "UWM_URL"),
                (f"last_over_time(scrape_samples_post_metric_relabeling{mine}[10s])", "UWM_URL"),
                (f"count({mine})", "TELEMETRY_URL"),
            )
        )
        print(f"{plane.cluster}: {targets:.0f} pods scraped, {kept:.0f} series kept, {sent:.0f} sent as telemetry")
