"""The exporter's own last error, from the Application event log."""

from __future__ import annotations

import html
import re

from .._windows.remote import Remote


def last_error(remote: Remote, source: str, seconds: int) -> str:
    """As XML, because the text form is translated, and empty once the program's message file has gone."""
    recent = f"TimeCreated[timediff(@SystemTime)<={seconds * 1000}]"
    query = f"/q:*[System[Provider[@Name='{source}'] and (Level=1 or Level=2) and {recent}]]"
    event = remote.run("read the event log", "wevtutil.exe", "qe", "Application", query, "/c:1", "/rd:true", "/f:xml")
    return " ".join(map(html.unescape, re.findall(r"<Data\b[^>/]*>([^<]*)</Data>", event)))
