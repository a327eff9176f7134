"""The remote write that sends exactly the allow-listed series to Telemeter."""

from __future__ import annotations

import base64
import json
from collections.abc import Sequence
from typing import Any

from ..._kube.monitoring_config import TELEMETRY_WRITE
from ..._prometheus import re2
from ..._prometheus.relabeling import TEMPORARY, Step, drop, keep, mark, remove_marks
from ..._prometheus.selectors import CLUSTER_ID, NAME, Matcher, Selector
from . import allow_list

ENTRY_NAME = TELEMETRY_WRITE
DEFAULT_URL = "https://infogw.api.openshift.com/metrics/v1/receive"
TOKEN_KEY = "token"

# Telemeter refuses a body of 128 KiB, and Prometheus does not retry that. Each sample travels with all its labels,
# so this leaves 870 bytes for each, before compression.
SAMPLES_PER_SEND = 150

_ANY_TEXT = "(?s:.+)"  # before Prometheus 3, a bare dot stops at a line break
_SELECTED = f"{TEMPORARY}selected"


def telemetry_relabel_configs(selectors: Any) -> list[Step]:
    """`writeRelabelConfigs` that keep exactly the series that match a selector, with their labels unchanged.

    Joining label values would confuse a separator with one inside a value, and move the anchors of a pattern. So each
    matcher tests its own label and leaves a mark, and only marks are joined.
    """
    parsed = list(allow_list.parse(selectors).values())
    if not parsed:
        return [drop([NAME], "(?s:.*)")]
    names = [selector.name_pattern for selector in parsed]
    # Most series fall at this first step, and so cost one match.
    steps = [] if None in names else [keep([NAME], re2.any_of(name or "()" for name in names))]
    plain = [selector for selector in parsed if len(selector.matchers) == 1 and selector.name_pattern is not None]
    if len(plain) == len(parsed):
        return steps
    if plain:
        steps.append(mark([NAME], re2.any_of(selector.name_pattern or "()" for selector in plain), _SELECTED))
    marks: dict[tuple[str, str], str] = {}
    for selector in parsed:
        if selector not in plain:
            steps += _select(selector, marks)
    return [*steps, keep([_SELECTED], "yes"), remove_marks()]


def entry(
    selectors: Any, secret_name: str, url: str = DEFAULT_URL, cluster_ids: Sequence[str] | None = None
) -> dict[str, Any]:
    """One item of `prometheus.remoteWrite`. The Secret is in user workload monitoring's namespace."""
    return {
        "name": ENTRY_NAME,
        "url": url,
        "authorization": {"type": "Bearer", "credentials": {"name": secret_name, "key": TOKEN_KEY}},
        "metadataConfig": {"send": False},
        "queueConfig": {
            "maxSamplesPerSend": SAMPLES_PER_SEND,
            "capacity": 10 * SAMPLES_PER_SEND,
            "batchSendDeadline": "10s",
            "minBackoff": "1s",
            "maxBackoff": "256s",
        },
        "writeRelabelConfigs": write_relabel_configs(selectors, cluster_ids),
    }


def write_relabel_configs(selectors: Any, cluster_ids: Sequence[str] | None = None) -> list[Step]:
    """Without `cluster_ids`, for every hosted cluster."""
    chosen = [] if cluster_ids is None else [keep([CLUSTER_ID], re2.any_of(map(re2.escape, cluster_ids)))]
    # One series without an _id makes Telemeter refuse its whole batch.
    return [keep([CLUSTER_ID], _ANY_TEXT), *chosen, *telemetry_relabel_configs(selectors)]


def token(cluster_id: str, authorization_token: str) -> str:
    """The bearer token, from the management cluster's ID and its cloud.openshift.com credential. It is a secret."""
    claims = {"authorization_token": authorization_token, "cluster_id": cluster_id}
    return base64.b64encode(json.dumps(claims, separators=(",", ":")).encode()).decode()


def _select(selector: Selector, marks: dict[tuple[str, str], str]) -> list[Step]:
    """The steps that mark one selector's series. `marks` collects the tests made so far, to share them."""
    steps, labels, expected = [], [], []
    name = None if selector.name is None else Matcher(NAME, "=", selector.name)
    for matcher in selector.matchers:
        if matcher == name:
            continue
        test = (matcher.label, matcher.pattern)
        if test not in marks:
            marks[test] = f"{TEMPORARY}{len(marks)}"
            steps.append(mark([matcher.label], matcher.pattern, marks[test]))
        labels.append(marks[test])
        expected.append("" if matcher.negated else "yes")
    if name:  # one literal after the marks is still unambiguous
        labels.append(NAME)
        expected.append(name.pattern)
    return [*steps, mark(labels, ";".join(expected), _SELECTED)]
