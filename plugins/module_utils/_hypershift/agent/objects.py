"""The Prometheus agent's objects: a PrometheusAgent for an operator, or else a Deployment for each shard."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence

from ..._core import versions
from ..._core.objects import KEY_PREFIX, MANAGED_BY, Object
from ..._core.run import PLATFORM
from ..._kube import manifests, pod_program
from ..._kube.manifests import manifest
from ..._kube.program_code import Code
from ..._kube.stacks import Stack
from ..control_planes import HYPERSHIFT, RHOBS, in_plane
from . import names as agent

RECEIVER_SECRET = f"{agent.NAME}-receiver"
RULES = f"{agent.NAME}-receiver-rules"
POD_LABELS = {KEY_PREFIX + "program": agent.NAME}
_RECEIVER_FOLDER = "/etc/agent/receiver"
_RESOURCES = {"requests": {"cpu": "50m", "memory": "250Mi"}}
_POD_NAME = manifests.field_variable("POD_NAME", "metadata.name")
_ADMITTED = {"network.openshift.io/policy-group": "monitoring"}  # by the control planes' NetworkPolicies
_OPTED_OUT = {"openshift.io/user-monitoring": "false"}


class _Sidecar(pod_program.PodProgram):
    @property
    def labels(self) -> dict[str, str]:
        return dict(POD_LABELS)  # an operator overwrites the usual one


def objects(
    stack: Stack, state: Object, image: str, code: Code, secret: Mapping[str, str], monitored: str
) -> list[Object]:
    """`secret` is the receiver's Secret's data. `monitored` is a namespace that the platform's Prometheus reads."""
    namespace, is_platform = stack.namespace(agent.NAME), stack.name == PLATFORM
    config = {key: state[key] for key in ("clusters", "group", "material", "set", "sets")}
    config["namespace"] = namespace
    if not state["group"]:
        config.update(shards=state["shards"], prometheus=prometheus_config(state))
    sidecar = _Sidecar(agent.NAME, namespace, image, code, config, stack=stack)
    *support, deployment = sidecar.deployment({"env": [_POD_NAME]})
    monitor, policy = sidecar.monitor()
    if is_platform:  # there, an operator's monitors in this namespace may be of the kind that every Prometheus reads
        monitor["metadata"]["namespace"] = monitored
        monitor["spec"]["namespaceSelector"] = {"matchNames": [namespace]}
    if state["group"]:
        runners = [_for_operator(namespace, state, deployment["spec"]["template"])]
    else:
        runners = [_shard(state, deployment, number) for number in range(state["shards"])]
    return [
        manifest("v1", "Namespace", namespace, labels={**_ADMITTED, **(_OPTED_OUT if is_platform else {})}),
        manifest("v1", "Secret", RECEIVER_SECRET, namespace, data=dict(secret)),
        manifest("v1", "ConfigMap", RULES, namespace, data={"rules.yaml": state["rules"]}),
        *stack.discovery(namespace),
        *_grants(state, sidecar.account),
        *support,
        *runners,
        monitor,
        policy,
    ]


def _grants(state: Object, account: Object) -> list[Object]:
    rule, watch = manifests.rule, "list watch"
    reads = [
        rule("", "endpoints pods services", "get list watch"),
        rule("discovery.k8s.io", "endpointslices", "get list watch"),
        rule(HYPERSHIFT, "hostedclusters", watch),
        *(rule(group, "podmonitors servicemonitors", watch) for group in agent.GROUPS),
        *(rule("", f"{kind.lower()}s", watch, sorted(names)) for kind, names in sorted(state["material"].items())),
    ]
    grants = manifests.grant(account, f"blindspot-{agent.NAME}", "", reads)
    if group := state["group"]:
        keep = "create delete list patch watch"
        writes = [rule("", "secrets", keep), rule(group, "podmonitors servicemonitors", keep)]
        grants += manifests.grant(
            account, agent.NAME, account["namespace"], [*writes, rule(group, "prometheusagents", "get")]
        )
    return grants


def key_grant(namespace: str, plane: str, secrets: Sequence[str]) -> list[Object]:
    account, read = manifests.account(agent.NAME, namespace), manifests.rule("", "secrets", "get", secrets)
    return in_plane(manifests.grant(account, f"blindspot-{agent.NAME}", plane, [read]))


def _external_labels(state: Object) -> Object:
    return manifests.without_empty({"hypershift_cluster_id": state["management_id"]})


def prometheus_config(state: Object) -> Object:
    """Without the scrapes, which the side-car adds."""
    receiver = state["receiver"]
    files = {key: f"{_RECEIVER_FOLDER}/{key}" for key in receiver["keys"]}
    trust = manifests.without_empty({"ca_file": files.get("ca.crt")})
    oauth2 = receiver["oauth2"] and {
        "client_id": receiver["oauth2"]["client_id"],
        "client_secret_file": files["client-secret"],
        "token_url": receiver["oauth2"]["token_url"],
        "scopes": receiver["oauth2"].get("scopes"),
        "endpoint_params": _audience(receiver),
        "tls_config": trust,
        "proxy_url": receiver["proxy_url"],
    }
    write = {
        "name": "observatorium",
        "url": receiver["url"],
        "proxy_url": receiver["proxy_url"],
        "oauth2": manifests.without_empty(oauth2),
        "authorization": manifests.without_empty({"credentials_file": files.get("token")}),
        "tls_config": manifests.without_empty(
            {**trust, "cert_file": files.get("tls.crt"), "key_file": files.get("tls.key")}
        ),
        "metadata_config": {"send": False},
        "queue_config": {"retry_on_http_429": True},
    }
    return {
        "global": {"scrape_interval": f"{state['interval']}s", "external_labels": _external_labels(state)},
        "remote_write": [manifests.without_empty(write)],
    }


def _audience(receiver: Object) -> Object:
    return manifests.without_empty({"audience": receiver["oauth2"].get("audience")})


def _remote_write(receiver: Object) -> Object:
    """The same as in `prometheus_config`, in the operator's spelling."""
    keys = {key: {"name": RECEIVER_SECRET, "key": key} for key in (*receiver["keys"], "client-id")}
    trust = {"ca": {"secret": keys["ca.crt"]}} if "ca.crt" in keys else {}
    identity = {"cert": {"secret": keys["tls.crt"]}, "keySecret": keys["tls.key"]} if "tls.crt" in keys else {}
    oauth2 = receiver["oauth2"] and {
        "clientId": {"secret": keys["client-id"]},
        "clientSecret": keys["client-secret"],
        "tokenUrl": receiver["oauth2"]["token_url"],
        "scopes": receiver["oauth2"].get("scopes"),
        "endpointParams": _audience(receiver),
        "tlsConfig": trust,
        "proxyUrl": receiver["proxy_url"],
    }
    write = {
        "name": "observatorium",
        "url": receiver["url"],
        "proxyUrl": receiver["proxy_url"],
        "oauth2": manifests.without_empty(oauth2),
        "authorization": manifests.without_empty({"credentials": keys.get("token")}),
        "tlsConfig": {**trust, **identity},
        "metadataConfig": {"send": False},
        "queueConfig": {"retryOnRateLimit": True},
    }
    return manifests.without_empty(write)


def _for_operator(namespace: str, state: Object, template: Object) -> Object:
    spec = {
        **template["spec"],  # the side-car, with its volumes and account
        "podMetadata": template["metadata"],
        "image": state["prometheus"]["image"],
        "version": state["prometheus"]["version"],
        "replicas": 1,
        "shards": state["shards"],
        "listenLocal": True,
        "resources": _RESOURCES,
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        "scrapeInterval": f"{state['interval']}s",
        "externalLabels": _external_labels(state),
        "prometheusExternalLabelName": "",
        "replicaExternalLabelName": "",
        "serviceMonitorSelector": {"matchLabels": agent.SELECTED},
        "podMonitorSelector": {"matchLabels": agent.SELECTED},
        "remoteWrite": [_remote_write(state["receiver"])],
    }
    # The Cluster Observability Operator ignores an agent without this label.
    labels = {MANAGED_BY: "observability-operator"} if state["group"] == RHOBS else {}
    version = f"{state['group']}/v1alpha1"
    return manifest(version, "PrometheusAgent", agent.NAME, namespace, labels=labels, spec=spec)


def _shard(state: Object, deployment: Object, number: int) -> Object:
    template = deployment["spec"]["template"]
    (sidecar,) = template["spec"]["containers"]
    shared = {"name": "configuration", "mountPath": posixpath.dirname(agent.CONFIG_FILE)}
    is_version_2 = versions.key(state["prometheus"]["version"].lstrip("v"))[0] < 3
    prometheus = {
        "name": "prometheus",
        "image": state["prometheus"]["image"],
        "command": ["/bin/sh", "-c", f'until [ -e {agent.CONFIG_FILE} ]; do sleep 1; done; exec prometheus "$@"', "sh"],
        "args": [
            "--enable-feature=agent" if is_version_2 else "--agent",
            f"--config.file={agent.CONFIG_FILE}",
            "--storage.agent.path=/prometheus",
            f"--web.listen-address=127.0.0.1:{agent.PORT}",
            "--web.enable-lifecycle",
        ],
        "resources": _RESOURCES,
        "securityContext": pod_program.RESTRICTED,
        "terminationMessagePolicy": "FallbackToLogsOnError",
        # The kubelet cannot reach the loopback interface, so the side-car answers for it.
        "readinessProbe": {
            **sidecar["readinessProbe"],
            "httpGet": {**sidecar["readinessProbe"]["httpGet"], "port": sidecar["ports"][0]["containerPort"]},
        },
        "volumeMounts": [
            {**shared, "readOnly": True},
            {"name": "receiver", "mountPath": _RECEIVER_FOLDER, "readOnly": True},
            {"name": "wal", "mountPath": "/prometheus"},
        ],
    }
    sidecar = pod_program.merged(sidecar, {"env": [{"name": "SHARD", "value": str(number)}], "volumeMounts": [shared]})
    volumes = [
        {"name": "configuration", "emptyDir": {"medium": "Memory"}},  # it holds the planes' client keys
        {"name": "receiver", "secret": {"secretName": RECEIVER_SECRET}},
        {"name": "wal", "emptyDir": {}},
    ]
    labels = {**POD_LABELS, KEY_PREFIX + "shard": str(number)}
    pod = {
        **pod_program.merged(template["spec"], {"volumes": volumes}),
        "containers": [prometheus, sidecar],
        "terminationGracePeriodSeconds": 90,  # Prometheus takes up to a minute to send what is in its queue
    }
    spec = {
        **deployment["spec"],
        "selector": {"matchLabels": labels},
        "template": {"metadata": {**template["metadata"], "labels": labels}, "spec": pod},
    }
    return manifest(
        "apps/v1", "Deployment", f"{agent.NAME}-{number}", deployment["metadata"]["namespace"], labels=labels, spec=spec
    )
