"""The sentences from which this role's fixes are made. Plain `install` does not run it, so they name its playbook."""

from __future__ import annotations

from collections.abc import Mapping

from .settings import PREFIX

RUN_AGAIN = "run blindspot.openshift.hypershift_metrics, with the inventory and the variables that you install it with"
WHEN_UP = f"When it is up, {RUN_AGAIN}."
AFTER_THE_CAUSE = f"Remove that cause, and then {RUN_AGAIN}."


def run_with(name: str, value: str) -> str:
    return f"{RUN_AGAIN}, and from now on with -e {PREFIX}{name}={value}"


ACCEPT = (
    f"To accept the loss, {run_with('silence_others', 'true')}. "
    "Without that setting, a run opts the plane out only if the cause is gone."
)


def restart(namespace: str, labels: Mapping[str, str]) -> str:
    """For a program that runs, but has stopped doing its work."""
    selector = ",".join(f"{key}={value}" for key, value in labels.items())
    return (
        f"Read the cause in `oc -n {namespace} logs --all-containers --tail=100 -l {selector}`, and remove it if it "
        f"is outside the pod. Then restart the pod with `oc -n {namespace} delete pod -l {selector}`."
    )
