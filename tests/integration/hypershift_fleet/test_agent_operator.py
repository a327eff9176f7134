"""The agent as an operator's PrometheusAgent. The lab runs no StatefulSet, so these tests start its pod themselves."""

import base64
import gzip
import json
import os
import shutil
import subprocess
import time

import pytest

from lab import crds
from lab.api import manifest
from lab.hypershift import PLANES, observatorium
from lab.world import wait_for
from support import eventually, playbooks
from support.hypershift_outlets import AGENT_NAMESPACE as NAMESPACE
from support.hypershift_outlets import ROLE, broken_hops, in_tenant, play, replicas_of

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]

COREOS, RHOBS, NAME = "monitoring.coreos.com", "monitoring.rhobs", "hypershift-agent"
SETTINGS = {"mode": "managed", "fleet": False, "blindspot_wait": False}
BEARER = {
    "observatorium_token": observatorium.BEARER_TOKEN,
    **{f"observatorium_{name}": "" for name in ("client_id", "client_secret", "token_url")},
}


def definition(kind, group):
    path = f"crds/{COREOS}_{kind.lower()}s.yaml" + (".gz" if kind == "PrometheusAgent" else "")
    version = "v1alpha1" if kind == "PrometheusAgent" else "v1"
    found = (
        crds.real_or_open(kind, path)
        if crds.REFERENCE_DATA.is_dir()
        else crds.open_schema(kind, version=f"{COREOS}/{version}")
    )
    return json.loads(json.dumps(found).replace(COREOS, group))


@pytest.fixture
def group(api, request):
    kinds = ["PrometheusAgent", *(["ServiceMonitor", "PodMonitor"] if request.param == RHOBS else [])]
    definitions = [definition(kind, request.param) for kind in kinds]
    crds.install(api, *definitions)
    yield request.param
    api.delete("Deployment", "stand-in", NAMESPACE)
    api.delete("Secret", "rendered", NAMESPACE)
    play("uninstall")
    for name in (item["metadata"]["name"] for item in definitions):
        api.delete("CustomResourceDefinition", name)
        wait_for(lambda name=name: not api.get("CustomResourceDefinition", name), "its removal")
    assert not api.get("Namespace", NAMESPACE)


def items(api, kind, version):
    return api.call("GET", api.url(kind, None, NAMESPACE, version))["items"]


def run_pod(api, agent, containers=(), volumes=()):
    spec = {key: agent["spec"][key] for key in ("serviceAccountName", "containers", "volumes")}
    spec.update(containers=[*containers, *spec["containers"]], volumes=[*volumes, *spec["volumes"]])
    metadata = agent["spec"]["podMetadata"]
    deployment = {"strategy": {"type": "Recreate"}, "selector": {"matchLabels": metadata["labels"]}}
    api.apply(
        manifest(
            "Deployment", "stand-in", NAMESPACE, spec={**deployment, "template": {"metadata": metadata, "spec": spec}}
        )
    )


def await_monitors(api, group):
    eventually(lambda: [len(items(api, kind, f"{group}/v1")) for kind in ("ServiceMonitor", "PodMonitor")], [12, 4])


@pytest.mark.parametrize("group", [COREOS, RHOBS], indirect=True)
def test_the_resource_is_used_and_its_monitors_go_with_it(api, group):
    play("install", agent_shards=4, **SETTINGS)
    (agent,) = items(api, "PrometheusAgent", f"{group}/v1alpha1")
    assert agent["spec"]["shards"] == 4
    manager = agent["metadata"]["labels"]["app.kubernetes.io/managed-by"]
    assert manager == ("observability-operator" if group == RHOBS else "blindspot")
    assert agent["spec"]["remoteWrite"][0]["oauth2"]["tokenUrl"] == f"{observatorium.SERVER}/token"
    assert api.list("Deployment", NAMESPACE) == []
    assert play("install", agent_shards=4, **SETTINGS).changed == 0
    assert broken_hops() == [("agent", "pods")]
    run_pod(api, agent)
    await_monitors(api, group)
    play("install", agent="builtin", **SETTINGS)
    eventually(lambda: items(api, "ServiceMonitor", f"{group}/v1"), [], 150)
    assert items(api, "PrometheusAgent", f"{group}/v1alpha1") == []


@pytest.mark.skipif(not shutil.which("prometheus-operator"), reason="needs prometheus-operator on PATH")
@pytest.mark.parametrize("group", [COREOS], indirect=True)
def test_what_the_real_operator_makes_of_it_delivers(api, group):
    def rendered():
        secret = api.get("Secret", f"prom-agent-{NAME}", NAMESPACE)
        return gzip.decompress(base64.b64decode(secret["data"]["prometheus.yaml.gz"])) if secret else b""

    play("install", **BEARER, **SETTINGS)
    (agent,) = items(api, "PrometheusAgent", f"{group}/v1alpha1")
    run_pod(api, agent)
    await_monitors(api, group)
    command = ["prometheus-operator", "--web.listen-address=127.0.0.1:8078", f"--namespaces={NAMESPACE}"]
    operator = subprocess.Popen(command, env={**os.environ, "KUBECONFIG": os.environ["LAB_KUBECONFIG"]})
    try:
        eventually(lambda: rendered().count(b"- job_name:"), 16)
        workload = wait_for(lambda: api.get("StatefulSet", f"prom-agent-{NAME}", NAMESPACE), "the StatefulSet")
        PLANES[0].issue_certificates(api)  # the copies lie beside the agent, where the operator notices them
        renewed = api.get("Secret", "metrics-client", PLANES[0].namespace)["data"]["tls.key"]
        assets = ("Secret", f"prom-agent-{NAME}-tls-assets-0", NAMESPACE)
        wait_for(lambda: renewed in api.get(*assets)["data"].values(), "the renewed key")
    finally:
        operator.terminate()
        operator.wait()
    template = workload["spec"]["template"]
    assert agent["spec"]["podMetadata"]["labels"].items() <= template["metadata"]["labels"].items()
    containers = {container["name"]: container for container in template["spec"]["containers"]}
    assert NAME in containers
    config = base64.b64encode(rendered().replace(b"$(SHARD)", b"0")).decode()
    api.apply(manifest("Secret", "rendered", NAMESPACE, data={"prometheus.env.yaml": config}))
    mounts = containers["prometheus"]["volumeMounts"]
    volumes = {volume["name"]: volume for volume in template["spec"]["volumes"]}
    volumes["config-out"] = {"name": "config-out", "secret": {"secretName": "rendered"}}  # the reloader's work
    prometheus = {key: containers["prometheus"][key] for key in ("name", "image", "args", "volumeMounts")}
    began = time.time()
    run_pod(api, agent, [{**prometheus, "command": ["prometheus"]}], [volumes[mount["name"]] for mount in mounts])
    arrived = f"count by (_id, instance) (up == 1 and timestamp(up) > {began})"
    eventually(lambda: in_tenant(arrived, "_id instance"), replicas_of(api, *PLANES))
    wait_for(lambda: api.get("Deployment", "stand-in", NAMESPACE)["status"].get("readyReplicas"), "the pod")
    time.sleep(10)  # for the platform's Prometheus to find it
    assert playbooks.broken(playbooks.verify(blindspot_roles=ROLE)) == []
