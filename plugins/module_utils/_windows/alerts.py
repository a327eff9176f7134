"""What the alerts of both Windows roles share."""

from __future__ import annotations

from collections.abc import Collection

from .._kube.alerts import Alert, verify
from .._prometheus import re2, selectors
from .scrape_login import EXPIRY


def expected_nodes(left_out: Collection[str]) -> str:
    """A series for each Windows Node but these, with its name as `instance`."""
    but = f",node!~{selectors.quote(re2.any_of(map(re2.escape, left_out)))}" if left_out else ""
    nodes = f'kube_node_info{{os_image=~"Windows.*"{but}}}'
    return f'max by (instance) (label_replace({nodes}, "instance", "$1", "node", "(.*)"))'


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
