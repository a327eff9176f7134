"""A HyperShift management cluster: two hosted control planes, user workload monitoring and Telemeter."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from lab import crds, monitoring
from lab.api import Api, manifest
from lab.hypershift import cmo, guest, observatorium, planes, telemeter
from lab.world import listening

PLANES = (planes.Plane("clusters", "alpha"), planes.Plane("clusters", "beta"))


def provision():
    guest.provision()


def start(world):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda part: part(world), (_start_management, guest.start, observatorium.start)))
    guest.publish(PLANES[0].namespace)


def _start_management(world):
    api = Api()
    for address in (telemeter.ADDRESS, *planes.ADDRESSES):
        world.add_address(address)
    crds.install(api, *(crds.open_schema(kind) for kind in planes.KINDS))
    api.apply(manifest("Namespace", "hypershift"), planes.operator())
    cmo.install(api)
    world.export(TELEMETRY_URL=telemeter.start_store(world))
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
    def total(store, expression):
        return round(sum(value for _, value in monitoring.query(expression, os.environ[store])))

    for plane in PLANES:
        # Only the mirror names `instance` after the pod. HyperShift's own series linger after the opt-out.
        mirrored = f'{{_id="{plane.cluster_id}", instance!~".+:[0-9]+"}}'
        pods = total("UWM_URL", f"up{mirrored}")
        kept = total("UWM_URL", f"scrape_samples_post_metric_relabeling{mirrored}")
        sent = total("TELEMETRY_URL", f"count({mirrored})")
        print(f"{plane.cluster}: {pods} pods scraped, {kept} series kept, {sent} sent as telemetry")
    for labels, count in monitoring.query("count by (platform, version) (hypershift_fleet_hostedcluster_info)"):
        print(f"fleet: {count:.0f} hosted clusters at {labels['version']} on the platform {labels['platform']}")
