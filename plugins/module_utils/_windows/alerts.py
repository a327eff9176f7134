"""What the alerts of both Windows roles share."""

from __future__ import annotations

from .._kube.alerts import Alert, verify
from .scrape_login import EXPIRY


def certificate_expiring(name: str, role: str, job: str) -> Alert:
    return Alert(
        name,
        f'min({EXPIRY}{{job="{job}"}}) - time() < 30 * 86400',
        "1h",
        "The certificate of a Windows node's metrics port expires within 30 days.",
        f"A certificate that {role} has put on a Windows node expires soon.",
        "Once it has expired, Prometheus cannot scrape that node.",
        f"{verify(role)} The hop `certificate` names each node that lacks the current one.",
        "Run `ansible-playbook blindspot.openshift.reconcile`, which renews it without a restart.",
    )
