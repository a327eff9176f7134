"""Alerts as OpenShift's conventions want them, each with a runbook that the console shows without the internet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .._core.objects import Kind, Object, Ref, dig
from .manifests import MONITORING, manifest, without_empty
from .reader import Reader

_CONSOLE = Ref(Kind("config.openshift.io", "Console"), "", "cluster")
# KubeNodeNotReady has already told of these.
_NOT_READY = 'kube_node_status_condition{condition="Ready",status="true"} == 0'
ON_A_READY_NODE = f'unless on (instance) label_replace({_NOT_READY}, "instance", "$1", "node", "(.*)")'


@dataclass(frozen=True)
class Alert:
    name: str
    expression: str
    wait: str  # long enough for a rollout
    summary: str
    description: str
    impact: str  # this and the next two are the runbook
    diagnosis: str
    mitigation: str

    @property
    def runbook(self) -> str:
        parts = {"Meaning": self.summary, "Impact": self.impact}
        parts.update(Diagnosis=self.diagnosis, Mitigation=self.mitigation)
        return f"# {self.name}\n" + "".join(f"\n## {title}\n\n{text}\n" for title, text in parts.items())


def console_url(facts: Reader) -> str:
    return str(dig(facts.get(_CONSOLE), "status", "consoleURL", default="")).rstrip("/")


def verify(role: str) -> str:
    return f"Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles={role}` with your inventory."


def objects(name: str, namespace: str, alerts: Sequence[Alert], console: str) -> list[Object]:
    """A PrometheusRule, and the ConfigMap with its runbooks."""
    runbooks = f"{name}-runbooks"
    rules = [
        {
            "alert": alert.name,
            "expr": alert.expression,
            **without_empty({"for": alert.wait}),
            "labels": {"severity": "warning", "namespace": namespace},
            "annotations": {
                "summary": alert.summary,
                "description": f"{alert.description} The runbook is in the ConfigMap {namespace}/{runbooks}.",
                **without_empty({"runbook_url": console and f"{console}/k8s/ns/{namespace}/configmaps/{runbooks}"}),
            },
        }
        for alert in alerts
    ]
    return [
        manifest(
            MONITORING, "PrometheusRule", f"{name}-alerts", namespace, spec={"groups": [{"name": name, "rules": rules}]}
        ),
        manifest("v1", "ConfigMap", runbooks, namespace, data={f"{alert.name}.md": alert.runbook for alert in alerts}),
    ]
