"""What the Prometheus agent's side-car and its manifests agree on."""

from __future__ import annotations

import hashlib

from ..._core.objects import KEY_PREFIX
from ..control_planes import COREOS, RHOBS

NAME = "hypershift-agent"  # also the end of its namespace's name
GROUPS = (RHOBS, COREOS)  # in the order of preference
SELECTED = {KEY_PREFIX + "agent": "true"}  # on the monitors that an operator's agent reads
PORT = 9090
CONFIG_FILE = "/run/agent/prometheus.json"


def shard_of(namespace: str, shards: int) -> int:
    """Rendezvous hashing: when a shard is added, only the planes that it takes move."""
    return max(range(shards), key=lambda shard: hashlib.sha256(f"{shard}/{namespace}".encode()).digest())
