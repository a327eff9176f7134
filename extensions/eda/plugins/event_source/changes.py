"""A source for Event-Driven Ansible: one event whenever a cluster has changed in a way that needs `reconcile`."""

from __future__ import annotations

import asyncio
import importlib
import sys
import time
from pathlib import Path
from typing import Any

DOCUMENTATION = r"""
short_description: Tell when a cluster needs the playbook reconcile
description:
  - Watches HostedClusters, all monitors and rules beside their control planes, Windows Nodes, ClusterLogForwarders,
    and the certificates that the roles hand out. It sends one event at its start, and one for each burst of changes.
  - An event has C(roles), C(planes), C(reasons) and C(meta.hosts). An empty list of planes stands for all. It never
    holds the content of a Secret.
options:
  kubeconfig:
    description: The kubeconfig. Without it, the one that C(kubectl) would use.
    type: str
  context:
    description: The context to use from that kubeconfig.
    type: str
  period:
    description: The seconds between events that ask for everything, changed or not. C(0) sends none.
    type: int
    default: 3600
"""
EXAMPLES = r"""
- blindspot.openshift.changes:
    context: production
"""
_PATIENCE = 30  # seconds for the first lists. One that is refused is logged and tried again, and holds nothing up.


def _load(name: str) -> Any:
    """ansible-rulebook runs this file outside its collection, and without Ansible's own loader."""
    folder = str(Path(__file__).parents[7])
    if folder not in sys.path:
        sys.path.append(folder)
    return importlib.import_module(f"ansible_collections.blindspot.openshift.plugins.{name}")


async def main(queue: asyncio.Queue[Any], args: dict[str, Any]) -> None:
    changes = _load("plugin_utils._follow.changes")
    period = _load("module_utils._core.inputs").integer(0, 10**9)("period", args.get("period", 3600))
    way = {name: args[name] for name in ("kubeconfig", "context") if args.get(name)}
    watches = _load("plugin_utils._follow.watches").Watches(_load("module_utils._kube.client").Cluster.connect(way))
    try:
        deadline = time.monotonic() + _PATIENCE
        while not watches.is_complete() and time.monotonic() < deadline:
            await asyncio.sleep(0.2)
        bursts = changes.Bursts(watches.view(), time.monotonic(), period)
        await queue.put(changes.everything("the rulebook has started"))
        while True:
            await asyncio.sleep(1)
            if event := bursts.event(watches.view(), time.monotonic()):
                await queue.put(event)
    finally:
        watches.stop()
