"""Removes the namespace of the records once no role is left under user workload monitoring."""

from __future__ import annotations

from .._core.objects import MANAGED_BY, MANAGER, labels_of
from .._core.run import USER_WORKLOAD
from .._kube import home, namespaces, record
from .._kube.applier import Change, Outcome
from .._kube.plan import DELETE
from .._kube.reader import Facts
from .feature import Context


def remove_if_unused(context: Context, role: str, check_mode: bool) -> Outcome:
    """For after a role's removal or move. Another run's Lease keeps it, as anything else does."""
    # A Windows role's record moves before its nodes do, so its last step cannot tell that it came from there.
    may_have_left = context.recorded_stack.name == USER_WORKLOAD or context.method.is_immediate
    if not may_have_left or context.run.renders or context.run.reconciles:
        return Outcome()
    cluster = context.facts.cluster
    if labels_of(cluster.get(home.REF)).get(MANAGED_BY) != MANAGER:
        return Outcome()
    remaining = record.others(Facts(cluster), role if check_mode and context.method.is_immediate else "")
    if any(other.stack == USER_WORKLOAD for other in remaining):
        return Outcome()
    if not check_mode:
        if content := namespaces.foreign_content(cluster, [home.OURS], record.applyset_id(role)):
            return Outcome(warnings=[namespaces.why_it_stays(home.OURS, content[home.OURS])])
        cluster.delete(home.REF)
        if context.run.wait:
            home.await_termination(cluster)
    return Outcome([Change.of(DELETE, home.REF)])
