"""What the features without Windows nodes decide alike.

Their state is {"given": variables, "image": ..., "undo": {...}}, with the feature's own keys beside those.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Callable

from .._core.errors import ClusterError
from .._kube import workloads
from . import stack_setup
from .feature import Context, Decision

TOOLS_IMAGE = "blindspot_image"  # its key among the recorded variables


def decide(
    role: str,
    context: Context,
    install: Callable[[Context, Mapping[str, Any]], Decision],
    why_not_applicable: Callable[[Context], str] = lambda context: "",
    joins_platform: bool = True,
) -> Decision:
    """`install` gets the settings in force, and returns the feature's own keys."""
    run, given = context.run, dict(context.given)
    is_absent = given.pop("state", "present") == "absent"
    removes = run.operation == "uninstall" or (is_absent and run.operation == "install")
    if not context.recorded_release and (removes or run.moves_versions or run.reconciles):
        return Decision(skipped="not installed", is_unwanted=removes)
    if removes:
        return Decision()
    if run.reconciles and "given" not in context.recorded:
        return Decision(skipped="its installation was interrupted; run the role's own playbook")
    if reason := why_not_applicable(context):
        if run.required:
            raise ClusterError(f"{role} does not apply here: {reason}. Take it out of blindspot_roles.")
        return Decision(skipped=reason)
    if run.reconciles:
        settings, image = context.recorded["given"], context.recorded["image"]
    else:
        settings = {**context.recorded.get("given", {}), **given} if run.moves_versions else given
        image = settings.get(TOOLS_IMAGE) or workloads.tools_image(context.facts)
    own = install(context, settings)
    state = {"given": settings, "image": image, **(own.state or {}), "undo": {}}
    return stack_setup.settled(role, context, replace(own, state=state), joins_platform)
