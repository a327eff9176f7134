"""Does what a hop's fix says, word for word."""

import re
import shlex
import subprocess
from contextlib import contextmanager

from lab import cluster, crds
from lab.api import manifest
from lab.world import wait_for
from support import playbooks


def commands(fix):
    return [shlex.split(text) for text in re.findall(r"`oc ([^`]+)`", fix)]


def run(words):
    done = subprocess.run(["kubectl", *words], capture_output=True, text=True, timeout=120)
    # The lab's kubelet serves no logs, but by then the pod and its container have been found.
    is_found = (
        "logs" in words
        and "Error from server" in done.stderr
        and not re.search(r"BadRequest|\" not found", done.stderr)
    )
    assert done.returncode == 0 or is_found, f"oc {shlex.join(words)}: {done.stderr}"


def follow(hop, **variables):
    """Runs its commands, and then the first playbook that it names. `variables` are those of the installation."""
    fix = hop["fix"]
    playbook = re.search(r"blindspot\.openshift\.(\w+)(.*?)(?:\. |\.$)", fix)
    assert playbook or commands(fix), f"Nothing to run in: {fix}"
    for words in commands(fix):
        run(words)
    if playbook:
        playbooks.play(
            playbook[1], *(f"-e{word}" for word in re.findall(r"-e (\S+=[^\s,]+)", playbook[2])), **variables
        )


def await_healthy(role):
    wait_for(lambda: not playbooks.broken(playbooks.verify(fails=None, blindspot_roles=role)), "verify to pass", 240, 3)


def add_cluster_operators(api, *names):
    crds.install(api, crds.open_schema("ClusterOperator", namespaced=False))
    api.apply(*(manifest("ClusterOperator", name) for name in names))


@contextmanager
def deployment(api, name, namespace):
    """One of OpenShift's, whose work the lab does outside any pod, so that a fix can ask for its log."""
    labels, spec = {"stands-for": name}, {"containers": [{"name": name, "image": name}]}
    template = {"metadata": {"labels": labels}, "spec": spec}
    api.apply(
        manifest(
            "Deployment",
            name,
            namespace,
            spec={"replicas": 0, "selector": {"matchLabels": labels}, "template": template},
        ),
        manifest("Pod", name, namespace, labels=labels, spec={**spec, "nodeName": cluster.MASTER}),
    )
    try:
        yield
    finally:
        api.delete("Deployment", name, namespace)
        api.delete("Pod", name, namespace, gracePeriodSeconds=0)
