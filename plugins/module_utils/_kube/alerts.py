"""Alerts as OpenShift's conventions want them, each with a runbook that the console shows without the internet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .._core.objects import Kind, Object, Ref, dig
from .manifests import manifest, without_empty
from .reader import Reader
from .stacks import Site

_CONSOLE = Ref(Kind("config.openshift.io", "Console"), "", "cluster")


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
    joins_platform: bool = False

    @property
    def runbook(self) -> str:
        parts = {"Meaning": self.summary, "Impact": self.impact}
        parts.update(Diagnosis=self.diagnosis, Mitigation=self.mitigation)
        return f"# {self.name}\n" + "".join(f"\n## {title}\n\n{text}\n" for title, text in parts.items())


def console_url(facts: Reader) -> str:
    return str(dig(facts.get(_CONSOLE), "status", "consoleURL", default="")).rstrip("/")


def verify(role: str) -> str:
    return f"Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles={role}` with your inventory."


def objects(name: str, site: Site, alerts: Sequence[Alert], console: str) -> list[Object]:
    """The rules, and the ConfigMap with their runbooks."""
    runbooks, namespace = f"{name}-runbooks", site.namespace

    def rule(alert: Alert) -> Object:
        return {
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

    own, joining = ([rule(one) for one in alerts if one.joins_platform == joins] for joins in (False, True))
    texts = {f"{alert.name}.md": alert.runbook for alert in alerts}
    return [
        *site.rules(f"{name}-alerts", name, own, joining),
        manifest("v1", "ConfigMap", runbooks, namespace, data=texts),
    ]
