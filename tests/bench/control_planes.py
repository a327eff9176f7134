"""Usage, in a lab with the hypershift part: python tests/bench/control_planes.py

The whole playbook hypershift_metrics, beside two tools that are handed the finished objects.
"""

import base64
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from ansible_collections.blindspot.openshift.plugins.plugin_utils._follow import changes
from lab import hypershift
from lab.api import Api
from lab.hypershift.planes import Plane
from support import playbooks
from support.measuring import (
    ROUNDS,
    cost,
    median,
    operations,
    quieten,
    report,
    report_growth,
    report_operations,
    rewound,
)
from support.playbooks import BOOKKEEPING, api_writes

OURS = playbooks.command("hypershift_metrics", blindspot_wait=False)
FOLDER = Path(os.environ["TMPDIR"])
# In the order in which they can be applied.
KINDS = "Namespace ServiceAccount ConfigMap Secret Service Endpoints Role ClusterRole RoleBinding ClusterRoleBinding "
KINDS += "Deployment NetworkPolicy ServiceMonitor PrometheusRule"


def as_manifest(kind, item, version):
    metadata = {key: value for key, value in item["metadata"].items() if key not in BOOKKEEPING[:-1]}
    return {
        **{key: value for key, value in item.items() if key != "status"},
        "apiVersion": version,
        "kind": kind,
        "metadata": metadata,
    }


def read(api, kind, namespace=None, labels=None):
    page = api.call("GET", api.url(kind, None, namespace), params={"labelSelector": labels})
    return [as_manifest(kind, item, page["apiVersion"]) for item in page["items"]]


def grow_to(count):
    """Copies of the first plane, without pods: applying never looks at those."""
    api, model = Api(), hypershift.PLANES[0]
    objects = [as_manifest("Namespace", api.get("Namespace", model.namespace), "v1")]
    objects += [item for item in read(api, "HostedCluster") if item["metadata"]["name"] == model.name]
    for kind in ("HostedControlPlane", "ConfigMap", "Secret", "Service", "ServiceMonitor", "PodMonitor"):
        objects += [item for item in read(api, kind, model.namespace) if "kubeconfig" not in item["metadata"]["name"]]
    for item in objects:
        if item["kind"] == "Service":
            item["spec"].update(clusterIP="None", clusterIPs=["None"])
    text = json.dumps(objects)

    def copy(number):
        plane = Plane("clusters", f"plane{number}")
        renamed = text.replace(model.cluster_id, plane.cluster_id).replace(f'{model.name}"', f'{plane.name}"')
        Api().apply(*json.loads(renamed))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(copy, range(len(api.list("HostedCluster")), count)))


def peers():
    """Commands that apply exactly the objects which ours makes."""
    with rewound():
        cost(OURS)
        objects = [
            item for kind in KINDS.split() for item in read(Api(), kind, labels="applyset.kubernetes.io/part-of")
        ]
    # JSON is the quickest for both to read.
    (FOLDER / "objects.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
    task = {"kubernetes.core.k8s": {"src": str(FOLDER / "objects.json")}}
    (FOLDER / "peer.yml").write_text(yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": [task]}]))
    kubectl = ["kubectl", "apply", "--server-side", "--filename", FOLDER / "objects.json"]
    return len(objects), playbooks.command(FOLDER / "peer.yml"), kubectl


def first_apply(command):
    with rewound():
        return cost(command)


def compare():
    count, task, kubectl = peers()
    runs = {name: [] for name in ("ours", "ours again", "task", "task again", "kubectl")}
    for _ in range(ROUNDS):
        for name, command in (("ours", OURS), ("task", task)):
            with rewound():
                runs[name].append(cost(command))
                with api_writes() as writes:
                    runs[f"{name} again"].append(cost(command))
                assert name != "ours" or not writes, writes
        runs["kubectl"].append(first_apply(kubectl))
    seconds = {name: median(costs).seconds for name, costs in runs.items()}
    for what, above, below, goal, at_least in (
        ("first apply, kubernetes.core.k8s / ours", "task", "ours", 3, True),
        ("first apply, ours / kubectl", "ours", "kubectl", 1.15, False),
        ("unchanged rerun, kubernetes.core.k8s / ours", "task again", "ours again", 10, True),
    ):
        figures = f"{seconds[above]:.1f} s / {seconds[below]:.1f} s for {count} objects"
        report(f"100 control planes, {what}", seconds[above] / seconds[below], goal, at_least, figures)


def one_more(count):
    """With the limit and the variables that the rulebook gives the playbook."""
    grow_to(count)
    event = changes.between({}, {("HostedCluster", "clusters", f"plane{count - 1}"): True})
    variables = {
        "blindspot_roles": event["roles"],
        "blindspot_changed_planes": event["planes"],
        "blindspot_wait": False,
    }
    limit = "--limit=" + ",".join(event["meta"]["hosts"])
    spent = cost(playbooks.command("reconcile", limit, inventory="localhost,", **variables))
    assert Api().get("Namespace", event["planes"][0])["metadata"]["labels"]["openshift.io/user-monitoring"] == "false"
    return spent


def all_different():
    """No two planes share an entry of the record any more."""
    api = Api()

    def vary(number, monitor):
        where = monitor["metadata"]["name"], monitor["metadata"]["namespace"]
        endpoints = [{**one, "interval": f"{30 + number}s"} for one in monitor["spec"]["endpoints"]]
        api.patch("ServiceMonitor", *where, {"spec": {"endpoints": endpoints}})

    for number, monitor in enumerate(api.list("ServiceMonitor")):
        if monitor["metadata"]["namespace"].startswith("clusters-"):
            vary(number, monitor)
    cost(OURS)
    with api_writes() as writes:
        cost(OURS)
    assert not writes, writes
    packed = api.get("ConfigMap", "blindspot-hypershift-metrics", "openshift-config")["binaryData"]["state.json.gz"]
    size = len(base64.b64decode(packed))
    report("500 planes whose monitors all differ, record / 1 MiB", size / 2**20, 1, False, f"{size >> 10} KiB")


def main():
    quieten()
    on_two = operations("hypershift_metrics", "localhost,")
    grow_to(50)
    small = median(first_apply(OURS) for _ in range(ROUNDS))
    grow_to(100)
    compare()
    grow_to(200)
    report_operations("2 -> 200 control planes", on_two, operations("hypershift_metrics", "localhost,"), 100)
    grow_to(500)
    large = median(first_apply(OURS) for _ in range(ROUNDS))
    report_growth("50 -> 500 control planes", small, large)
    cost(OURS)
    seconds = median(one_more(count) for count in range(501, 501 + ROUNDS)).seconds
    figures = f"{seconds:.1f} s / {large.seconds:.1f} s"
    report("1 new plane among 500, reconcile / first apply", seconds / large.seconds, 0.15, False, figures)
    all_different()


if __name__ == "__main__":
    main()
