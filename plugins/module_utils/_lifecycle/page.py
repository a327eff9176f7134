"""The findings of `verify` as one HTML page, which needs no other file and has no script."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from .._core.health import BROKEN, OK, WARNING
from . import report
from .text import some_of

Hop = Mapping[str, str]
_ORDER = (BROKEN, WARNING, OK)
_SIGNS = {OK: "✓", WARNING: "!", BROKEN: "✕"}  # so that colour is not the only sign
_MANY = 12  # healthy subjects of one role, beyond which they come after the others
_SPELLED_OUT = ("delivery", "events", "pod graphs")  # the hops whose details stand under their row
_STYLE = """
:root { color-scheme: light dark; --ok: #2e8540; --warning: #b97700; --broken: #d1302a; --line: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 80rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, h3 { margin: 1.2em 0 .3em; } h1 { margin-top: 0; color: var(--tone); } p { margin: .2em 0; }
small { font-weight: normal; opacity: .7; } th small, td small { display: block; }
.ok { --tone: var(--ok); } .warning { --tone: var(--warning); } .broken { --tone: var(--broken); }
.problem { border-left: 4px solid var(--tone); padding: .3em .8em; margin: .6em 0; overflow-wrap: anywhere; }
table { border-collapse: collapse; width: 100%; } tr { border-top: 1px solid var(--line); }
th { text-align: left; width: 14rem; font-weight: 600; overflow-wrap: anywhere; } th, td { padding: .3em .5em .3em 0; }
.hop { display: inline-block; border: 1px solid var(--tone); border-radius: 1em; padding: 0 .6em; margin: .1em 0; }
.hop b { color: var(--tone); } .hop.broken, .hop.warning { background: var(--tone); color: #fff; }
.hop.broken b, .hop.warning b { color: #fff; }
th { vertical-align: top; } td small { opacity: 1; overflow-wrap: anywhere; }
@media print {
  :root { color-scheme: light; } body { font-size: 9pt; max-width: none; margin: 0; } th { width: 10rem; }
  tr, .problem { break-inside: avoid; } h2, h3 { break-after: avoid; }
  .hop.broken, .hop.warning, .hop.broken b, .hop.warning b { background: none; color: var(--tone); font-weight: bold; }
}
"""


def render(clusters: Sequence[Mapping[str, Any]], time: str) -> str:
    state, title = report.verdict(clusters)
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        f"<title>{title}</title><style>{_STYLE}</style>",
        f'<h1 class="{state}">{title}</h1>',
        f"<p>blindspot.openshift, {escape(time)}. {report.tally(clusters)}</p>",
    ]
    if state != OK:
        lines += ["<h2>Problems</h2>", *(line for one in clusters for line in _problems(one, len(clusters) > 1))]
    for cluster in clusters:
        lines.append(f"<h2>{escape(_name(cluster))} <small>{escape(cluster['id'] or '')}</small></h2>")
        for role in dict.fromkeys(hop["role"] for hop in cluster["hops"]):
            lines += _role(role, cluster)
    return "\n".join([*lines, "</html>\n"])


def _name(cluster: Mapping[str, Any]) -> str:
    return str(cluster["server"] or "A cluster that was not reached")


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _problems(cluster: Mapping[str, Any], names_cluster: bool) -> Iterator[str]:
    """One that many nodes share stands once."""
    subjects: dict[tuple[str, ...], list[str]] = {}
    for hop in sorted(cluster["hops"], key=lambda hop: _ORDER.index(hop["state"])):
        if hop["state"] != OK:
            subjects.setdefault(tuple(hop[key] for key in ("state", "role", "hop", "detail", "fix")), []).append(
                hop["subject"]
            )
    if not cluster["ok"] and not any(key[0] == BROKEN for key in subjects):
        yield f'<p class="problem broken">{escape(_name(cluster))}: nothing is installed, or a task has failed.</p>'
    for (state, role, name, detail, fix), all_of_them in subjects.items():
        where = f"{role}, at the hop {name}" + (f", in {_name(cluster)}" if names_cluster else "")
        yield (
            f'<div class="problem {state}"><p><b>{_SIGNS[state]} {escape(some_of(all_of_them))}</b> '
            f"<small>{escape(where)}</small></p><p>{_prose(detail)}</p><p><b>Fix:</b> {_prose(fix)}</p></div>"
        )


def _role(role: str, cluster: Mapping[str, Any]) -> Iterator[str]:
    ways: dict[str, list[Hop]] = {}
    for hop in cluster["hops"]:
        if hop["role"] == role:
            ways.setdefault(hop["subject"], []).append(hop)
    healthy = {subject: hops for subject, hops in ways.items() if all(hop["state"] == OK for hop in hops)}
    versions = cluster["installed"].get(role, {})
    release = f"release {versions['release']}" if "release" in versions else ""
    yield f"<h3>{escape(role)} <small>{escape(release)}</small></h3>"
    if len(healthy) <= _MANY:
        yield _table(ways, versions)
    else:
        yield _table({subject: hops for subject, hops in ways.items() if subject not in healthy}, versions)
        yield f"<p>{len(healthy)} are in order:</p>{_table(healthy, versions)}"


def _table(ways: Mapping[str, Sequence[Hop]], versions: Mapping[str, str]) -> str:
    def chip(hop: Hop) -> str:
        text = f"<b>{_SIGNS[hop['state']]}</b> {escape(hop['hop'])}"
        return f'<span class="hop {hop["state"]}" title="{escape(hop["detail"])}">{text}</span>'

    def row(subject: str, hops: Sequence[Hop]) -> str:
        version = f"<small>version {escape(versions[subject])}</small>" if subject in versions else ""
        spelled = (hop for hop in hops if hop["hop"] in _SPELLED_OUT and hop["detail"])
        details = "".join(f"<small><b>{escape(hop['hop'])}</b> {escape(hop['detail'])}</small>" for hop in spelled)
        return f"<tr><th>{escape(subject)}{version}<td>{' → '.join(map(chip, hops))}{details}"

    return "\n".join(["<table>", *(row(subject, hops) for subject, hops in ways.items()), "</table>"])
