"""Plans a Windows host's job without the lab."""

from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import roster
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.fleet import Fleet
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.nodes import Node

FACTS = {"networks": ["192.0.2.0/24"], "offer": {}, "forwarders": [], "api": "https://api.example.test:6443"}


def plan(feature, operation="install", state=None, name="n", node=..., secrets=(), required=True, **given):
    """`facts` and `reset` are no variables of the role."""
    node, facts = Node(name, "192.0.2.19") if node is ... else node, {**FACTS, **given.pop("facts", {})}
    run = Run.of("1.0.0", {"operation": operation, "required": required, "reset": given.pop("reset", ())})
    given = {"state": "absent"} if given.pop("absent", False) else given
    return feature.planner.plan(
        run, Fleet([], state or {}).host(name, None, (node, ""), given, secrets), lambda name, find: facts[name]
    )


def recorded(feature, *jobs, state=None, live=("n",), limited=False):
    return roster.after(state or {}, jobs, live, limited, feature.planner.entry)
