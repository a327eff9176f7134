"""As much of LogQL as the console's lists use: a selector, `|=`, `| json` and tests of labels."""

import json
import re

TEST = r'(\w+) *(=~|!=|=) *"([^"]*)"'
STAGE = re.compile(rf'\s*(?:\|= *["`]([^"`]*)["`]|\| *(json)|\| *({TEST}(?: or {TEST})*))')


def _holds(labels, name, operator, value):
    actual = labels.get(name, "")
    return bool(re.fullmatch(value, actual)) if operator == "=~" else (actual == value) == (operator == "=")


def _flat(value, start=""):
    for key, part in value.items():
        name = re.sub(r"\W", "_", start + key)
        if isinstance(part, dict):
            yield from _flat(part, f"{name}_")
        elif not isinstance(part, list):
            yield name, part if isinstance(part, str) else json.dumps(part)


def _parsed(line):
    try:
        return dict(_flat(json.loads(line)))
    except (ValueError, AttributeError):
        return {"__error__": "JSONParserErr"}


def run(query, streams):
    """Yields (labels, nanoseconds, line). Raises ValueError for any other query."""
    match = re.fullmatch(rf"\s*\{{((?:\s*{TEST}\s*,?)+)\}}(?P<stages>(?:{STAGE.pattern})*)\s*", query)
    if not match:
        raise ValueError("parse error")
    selector, stages = re.findall(TEST, match[1]), [stage[:3] for stage in STAGE.findall(match["stages"])]
    for key, stream in streams.items():
        for time, line, metadata in stream.entries if all(_holds(dict(key), *test) for test in selector) else ():
            labels = {**metadata, **dict(key)}
            for text, parses, tests in stages:
                labels = {**_parsed(line), **labels} if parses else labels
                if text not in line or (tests and not any(_holds(labels, *test) for test in re.findall(TEST, tests))):
                    break
            else:
                yield labels, time, line
