"""The alerts of the role hypershift_metrics, from the state in its record."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace

from .._core.objects import Object, dig
from .._kube.alerts import Alert, verify
from .._kube.stacks import Site
from .._prometheus import re2
from .agent.objects import POD_LABELS
from .fleet import objects as fleet
from .mirror import objects as mirror
from .settings import ROLE
from .telemetry.feature import QUEUE_MATCHERS

_VERIFY = verify(ROLE)
_RECONCILE = "`ansible-playbook blindspot.openshift.reconcile`"
_FAILING = 'hypershift_fleet_failing_condition{{kind="{}",condition="{}"}}'
_UNAVAILABLE = _FAILING.format("HostedCluster", "Available")
_INSTALLED = 'hypershift_fleet_hostedcluster_info{version!=""}'
_MIRROR = f'job="{mirror.PROGRAM}"'
_AGENT_PODS = "=".join(*POD_LABELS.items())
_RESTART = "Remove that cause. If the log shows none, delete the pod."


def _named(site: Site, expression: str, label: str) -> str:
    """An alert's own `namespace` is ours, so the object's goes into one label with its name."""
    return f'max by ({label}) (label_join({expression}, "{label}", "/", "{site.stack.exported_namespace}", "name"))'


def _of_the_mirror(site: Site) -> list[Alert]:
    log = f"Read `oc -n {site.namespace} logs deployment/{mirror.PROGRAM}`."
    return [
        Alert(
            "ControlPlaneMirrorDown",
            f"absent(up{{{_MIRROR}}} == 1)",
            "15m",
            "Replaced control-plane pods are not scraped.",
            f"The Deployment {mirror.PROGRAM} is not scraped.",
            "Pods that are replaced, and certificates that are renewed, drop out of monitoring and telemetry.",
            log,
            _RESTART,
        ),
        Alert(
            "ControlPlaneMirrorStale",
            f"max by (plane) (hypershift_mirror_in_sync{{{_MIRROR}}}) == 0",
            "15m",
            "The addresses or certificates of a control plane are not being refreshed.",
            "The mirror cannot read {{ $labels.plane }}, or cannot write its copies.",
            "That plane's replaced pods and renewed certificates drop out of monitoring and telemetry.",
            log,
            f"If the hosted cluster has been deleted, run {_RECONCILE}. Otherwise: {_RESTART}",
        ),
    ]


def _fleet_stale(site: Site) -> Alert:
    return Alert(
        "HostedClusterMetricsStale",
        "min(hypershift_fleet_api_up) == 0 or absent(hypershift_fleet_api_up)",
        "15m",
        "The state of the hosted clusters is not being reported.",
        f"The Deployment {fleet.NAME} is not scraped, or cannot follow the API server.",
        "The fleet's figures are missing or old, and no alert tells of a new or failing hosted cluster.",
        f"Read `oc -n {site.namespace} logs deployment/{fleet.NAME}`.",
        _RESTART,
    )


def _of_the_agent(site: Site) -> list[Alert]:
    logs = f"`oc -n {site.namespace} logs --all-containers -l {_AGENT_PODS}`"
    return [
        Alert(
            "ControlPlaneNotAdopted",
            "max by (hostedcluster) (label_replace(blindspot_agent_keys_refused, "
            '"hostedcluster", "$1", "plane", "(.*)")) == 1',
            "10m",
            "A part of a hosted control plane's metrics is not collected.",
            "The agent may not read a key that a monitor in {{ $labels.hostedcluster }} has named since the last run.",
            "That monitor's pods, such as those of OVN and Multus, are not scraped.",
            f"The side-car's log names the Secret: {logs}.",
            f"Run {_RECONCILE}. If the rulebook `follow` should have done that, read its output.",
        ),
        Alert(
            "ControlPlaneDiscoveryStale",
            "min(blindspot_agent_discovery_up) == 0",
            "15m",
            "The agent does not follow the hosted control planes.",
            "The agent's side-car cannot read the control planes, or cannot update the agent's targets.",
            "New control planes are not scraped, and those whose certificates are renewed drop out.",
            f"Read {logs}.",
            _RESTART,
        ),
    ]


def _on_request(site: Site) -> list[Alert]:
    same = f"on ({site.stack.exported_namespace}, name)"
    return [
        Alert(
            "HostedClusterUnavailable",
            _named(site, f"({_UNAVAILABLE} and {same} {_INSTALLED})", "hostedcluster"),
            "10m",
            "A hosted cluster is not available.",
            "The HostedCluster {{ $labels.hostedcluster }} was installed, but its condition Available is no "
            "longer true.",
            "Its users cannot reach its API server.",
            "Read its conditions with `oc -n NAMESPACE describe hostedcluster NAME`, and list its control "
            "plane's pods.",
            "Mend the component that the conditions name.",
        ),
        Alert(
            "NodePoolNotReady",
            _named(
                site,
                f"({_FAILING.format('NodePool', 'Ready')} unless {same} "
                'hypershift_fleet_failing_condition{kind="NodePool",condition=~"Updating.*"})',
                "nodepool",
            ),
            "30m",
            "A NodePool is not ready.",
            "The NodePool {{ $labels.nodepool }} is not being updated, and its condition Ready is not true.",
            "Its hosted cluster has fewer working nodes than it asks for.",
            "Read its conditions with `oc -n NAMESPACE describe nodepool NAME`.",
            "Mend or delete the Machines that the conditions name.",
        ),
    ]


def _one_of(words: list[str]) -> str:
    return json.dumps(re2.any_of(map(re2.escape, words)))


def _not_adopted(site: Site, state: Object) -> Alert:
    """A plane that a run has deliberately left on HyperShift's own monitors counts as settled."""
    planes = state["features"]["adoption"]["planes"]
    settled = {namespace: entry["id"] for namespace, entry in planes.items() if not entry.get("waits")}
    chosen = [word.lower().rpartition("/")[2] for word in state["given"].get("clusters", [])]
    if "fleet" in state["features"]:
        matchers = f"_id!~{_one_of([*settled.values()])}" + (f",name=~{_one_of(chosen)}" if chosen else "")
        same = f"on ({site.stack.exported_namespace}, name)"
        found = f"(hypershift_fleet_hostedcluster_info{{{matchers}}} unless {same} {_UNAVAILABLE})"
        expression = _named(site, found, "hostedcluster")
    else:  # only kube-state-metrics knows of new planes then, and its profile `minimal` has no namespaces' labels
        names = json.dumps(f".*-(?:{re2.any_of(map(re2.escape, chosen))})" if chosen else ".+")
        matchers = f'deployment="control-plane-operator",namespace!~{_one_of([*settled])}'
        found = site.platforms("kube_deployment_spec_replicas", matchers, f"namespace=~{names}")
        expression = f'max by (hostedcluster) (label_replace({found}, "hostedcluster", "$1", "namespace", "(.*)"))'
    return Alert(
        "ControlPlaneNotAdopted",
        expression,
        "10m",
        "A hosted control plane's metrics are not collected.",
        "The hosted cluster {{ $labels.hostedcluster }} has come up since the last run.",
        "Red Hat gets only a part of its telemetry, because its recording rules are missing.",
        f"{_VERIFY} The hop `adoption` says why.",
        f"Run {_RECONCILE}. If the rulebook `follow` should have done that, read its output.",
        joins_platform="fleet" not in state["features"],
    )


def _telemetry_failing(expression: str, receiver: str) -> Alert:
    return Alert(
        "ControlPlaneTelemetryFailing",
        expression,
        "15m",
        "The hosted control planes' metrics do not reach their receiver.",
        f"{receiver} gets no samples, or refuses most.",
        "The receiver has a gap for every hosted cluster. After about two hours, the samples cannot be sent later.",
        f"{_VERIFY} Its fix names the log that has the receiver's answer.",
        f"Mend the receiver, the proxy or the credentials. After a change of the pull secret, run {_RECONCILE}.",
    )


def _forwarding(site: Site) -> Alert:
    def queue(name: str) -> str:
        return site.platforms(f"prometheus_remote_storage_{name}", *QUEUE_MATCHERS)

    refused, tried = (f"sum(rate({queue(f'samples{part}_total')}[10m]))" for part in ("_failed", ""))
    sent = f"max({queue('queue_highest_sent_timestamp_seconds')})"
    failing = f"{refused} > {tried} / 2 or time() - {sent} > 600 or absent({sent})"
    return replace(_telemetry_failing(failing, "Red Hat's Telemeter"), joins_platform=True)


def of(site: Site, state: Object) -> Iterator[Alert]:
    """Without the agent's."""
    features = state["features"]
    if "adoption" in features:
        yield _not_adopted(site, state)
        yield from _of_the_mirror(site) if features["adoption"]["layouts"] else ()
    # Where our rules cannot see that queue, the platform's PrometheusRemoteStorageFailures still does.
    if "selectors" in features.get("telemetry", {}) and dig(features, "adoption", "planes") and site.sees_platform:
        yield _forwarding(site)
    if "fleet" in features:
        yield _fleet_stale(site)
        yield from _on_request(site) if state["given"].get("fleet_alerts") else ()


def of_agent(site: Site) -> list[Alert]:
    """`site` is the agent's own."""
    stuck = "max(blindspot_agent_delivering == 0 and on (instance) blindspot_agent_targets)"
    failing = _telemetry_failing(f"{stuck} or absent(blindspot_agent_delivering)", "The Observatorium tenant")
    return [failing, *_of_the_agent(site)]
