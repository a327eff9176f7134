"""Each set on a plane whose API servers and etcd serve the whole pages of the lab's real ones."""

import os
import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift import components
from lab import monitoring
from lab.hypershift import PLANES, pages
from lab.hypershift.components import COMPONENTS
from lab.world import wait_for
from support import hypershift as role

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]
PLANE = PLANES[0]
PLANE_SIZE = 130_000


def samples(page):
    return [sample for family in text_string_to_metric_families(page) for sample in family.samples]


def expected(app, name, served):
    """The series of one replica by metric, worked out from the tables without any relabeling."""
    component = components.for_monitor(app)
    patterns = {"Telemetry": component.telemetry, "SRE": component.telemetry + component.sre, "All": (".+",)}[name]
    patterns += ("etcd_debugging_mvcc_keys_total",) if app == "etcd" else ()  # the lab's own rule reads it
    kept, dropped = (re.compile("|".join(some)) for some in (patterns if component.key else [".+"], component.dropped))
    counts = {}
    for sample in served:
        thinned = sample.name == components.THINNED_HISTOGRAM and sample.labels["le"] in components.THINNED_BUCKETS
        if kept.fullmatch(sample.name) and not dropped.fullmatch(sample.name) and not thinned:
            counts[sample.name] = counts.get(sample.name, 0) + 1
    return counts


def stored(api, app):
    pod = PLANE.pods(api, app)[0]["metadata"]["name"]
    selector = f'{{namespace="{role.mirror_namespace(api, PLANE)}", pod="{pod}", __name__!~"up|scrape_.+|.+:.+"}}'
    found = monitoring.query(f"count by (__name__) ({selector})", os.environ["UWM_URL"])
    return {labels["__name__"]: value for labels, value in found}


@pytest.fixture
def served(api):
    """Frozen, and without comments, from which the parser would rename some counters."""
    real = {
        "etcd": pages.real("etcd"),
        **dict.fromkeys(("kube-apiserver", "openshift-apiserver"), pages.real("apiserver")),
    }
    texts = {one.app: re.sub("(?m)^#.*\n", "", real.get(one.app) or pages.page(one.app).decode()) for one in COMPONENTS}
    for app, text in texts.items():
        pages.override(app, PLANE.namespace).write_text(text)
    yield {app: samples(text) for app, text in texts.items()}
    for app in texts:
        pages.override(app, PLANE.namespace).unlink()
    role.uninstall()


def test_each_set_keeps_exactly_its_series(api, served):
    totals, kept = {"served": sum(one.replicas * len(served[one.app]) for one in COMPONENTS)}, {}
    for name in ("Telemetry", "SRE", "All"):
        role.install(hypershift_metrics_set=name, hypershift_metrics_clusters=PLANE.cluster)
        kept[name] = {one.app: expected(one.app, name, served[one.app]) for one in COMPONENTS}
        for app, counts in kept[name].items():
            wait_for(lambda app=app, counts=counts: stored(api, app) == counts, f"{name} of {app}", 90, 2)
        totals[name] = sum(one.replicas * sum(kept[name][one.app].values()) for one in COMPONENTS)
    print(totals)
    for app in served:
        assert kept["Telemetry"][app].items() <= kept["SRE"][app].items() <= kept["All"][app].items()
    assert totals["served"] >= PLANE_SIZE
    assert totals["Telemetry"] < 0.05 * totals["All"]
    assert totals["Telemetry"] < totals["SRE"] < totals["All"]
