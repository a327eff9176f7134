"""This copy of the collection's version."""

from __future__ import annotations

import json
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


def _version() -> str:
    """An installed copy has MANIFEST.json, and a checkout has galaxy.yml."""
    manifest = ROOT / "MANIFEST.json"
    if manifest.exists():
        return str(json.loads(manifest.read_text())["collection_info"]["version"])
    return str(yaml.safe_load((ROOT / "galaxy.yml").read_text())["version"])


VERSION = _version()  # on import, before Ansible forks a worker for each host and task
