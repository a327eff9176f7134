"""What `verify` says at its end, and writes into files."""

from __future__ import annotations

import json
import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from .._core.objects import Object
from .._core.roles import ROLES
from . import files, page, report
from .itinerary import Note, Visit

JSON_FORMAT = 1


def of_cluster(visit: Visit, notes: Sequence[Note], failed: Collection[str]) -> tuple[Object, dict[str, str]]:
    """Its findings, and what each of its hosts fails with."""
    found = {role: versions for note in notes for role, versions in note.result.get("installed", {}).items()}
    hops = [hop for note in notes if "installed" in note.result for hop in note.result["hops"]]
    hops.sort(key=lambda hop: ROLES.index(hop["role"]))
    alive = [host for host in visit.members if host not in failed]
    problems = report.problems_by_host(hops, alive, next((host for host in visit.hosts if host in alive), None))
    return {
        **visit.described,
        "ok": not problems and alive == visit.members,
        "installed": {role: found[role] for role in ROLES if role in found},
        "hops": hops,
    }, problems


def lines(visit: Visit, found: Object, is_short: bool) -> list[str]:
    table = report.problems_only(found["hops"]) if is_short else report.table(found["installed"], found["hops"])
    return [f"Cluster: {visit}", *table]


def write(given: Mapping[str, Any], clusters: Sequence[Object]) -> None:
    texts = {
        "verify_json": lambda: json.dumps({"format": JSON_FORMAT, **report.findings(clusters)}, indent=2) + "\n",
        "verify_html": lambda: page.render(clusters, time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime())),
    }
    for option in texts.keys() & given.keys():
        files.write_report(f"blindspot_{option}", given[option], texts[option]())
