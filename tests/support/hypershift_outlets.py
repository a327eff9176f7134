"""What the tests of the fleet exporter, the agent and the pusher share."""

import os
import re

from lab import monitoring
from lab.world import wait_for
from support import ROOT, playbooks

ROLE = "hypershift_metrics"
AGENT_NAMESPACE, AGENT_PODS = "openshift-hypershift-agent", "blindspot.openshift/program=hypershift-agent"


def play(name, *arguments, fails=False, env=None, **settings):
    """Run a playbook for this role. Settings are named without the role's prefix."""
    variables = {key if key.startswith("blindspot_") else f"{ROLE}_{key}": value for key, value in settings.items()}
    return playbooks.play(name, *arguments, fails=fails, env=env, blindspot_roles=ROLE, **variables)


def broken_hops():
    return playbooks.broken(playbooks.verify(fails=True, blindspot_roles=ROLE))


def documented_queries():
    """Those of docs/3-roles/hypershift-fleet.md, by the first word of the comment above each."""
    text = (ROOT / "docs/3-roles/hypershift-fleet.md").read_text()
    blocks = re.findall(r"```promql\n(.*?)```", text, re.S)
    return dict(
        re.match(r"# (\w+).*?\n(.*)", query, re.S).groups() for block in blocks for query in block.split("\n\n")
    )


def table(expression, labels, store="PROMETHEUS_URL"):
    """A query's values, by these labels' values joined with a slash."""
    rows = monitoring.query(expression, os.environ[store])
    return {"/".join(found.get(label, "") for label in labels.split()): value for found, value in rows}


def fresh(selector, seconds=12):
    """Without series that only linger: a scrape job that is gone leaves no staleness marks."""
    return f"last_over_time({selector}[{seconds}s])"


def running_pod(api, namespace, labels):
    def find():
        live = [pod for pod in api.list("Pod", namespace, labels) if "deletionTimestamp" not in pod["metadata"]]
        return next((pod for pod in live if pod["status"].get("phase") == "Running"), None)

    return wait_for(find, f"a pod with {labels}")


def in_tenant(expression, labels):
    return table(expression, labels, "OBSERVATORIUM_URL")


def scraped_into_tenant():
    """How many targets that are up each pod has."""
    return in_tenant(f"sum by (_id, instance) ({fresh('up', 15)}) > 0", "_id instance")


def replicas_of(api, *planes):
    return {f"{plane.cluster_id}/{pod['metadata']['name']}": 1 for plane in planes for pod in plane.pods(api)}


def dump():
    """Without the planes' own pods and certificates, which tests replace."""
    replaced = {"root-ca", "etcd-ca", "metrics-client", "etcd-metrics-client-tls"}
    return {key: item for key, item in playbooks.dump().items() if key[0] != "Pod" and key[2] not in replaced}
