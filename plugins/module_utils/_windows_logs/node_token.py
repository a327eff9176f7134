"""When a node needs a token from us, and what its status says of the one that it has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Callable, NamedTuple

from .._core import health
from .._core.objects import Object
from .settings import ROLE

RECONCILE = "Run blindspot.openshift.reconcile, which gives it a new one."
_RESERVE_SECONDS = 7 * 86400  # for a node that cannot renew
_LOST = {
    "missing": "the node has no token",
    "expired": "the node's token has expired, as it could not renew it in time",
    "refused": "the API server refuses the node's token, as it does once its ServiceAccount has been deleted",
}


class Issuer(NamedTuple):
    uids: Mapping[str, str | None]  # of the node's accounts, by name
    issue: Callable[[], str]


def is_needed(status: Object, uids: Mapping[str, str | None], now: float) -> bool:
    """`status` is that of a running fluentd, or empty."""
    token = status.get("token") or {"state": "missing"}
    if token["state"] in _LOST or any(uids.get(name, uid) != uid for name, uid in token["accounts"].items()):
        return True
    return bool(token["state"] == "failing" and token["expires"] < now + _RESERVE_SECONDS)


def problem(status: Object) -> str | None:
    return _LOST.get((status.get("token") or {}).get("state", ""))


def hops(status: Object) -> Iterator[health.Hop]:
    if token := status.get("token"):
        yield health.check("token", problem(status), RECONCILE, f"of {' and '.join(token['accounts'])}")


def warnings(status: Object) -> Iterator[health.Hop]:
    if (token := status.get("token")) and token["state"] == "failing":
        fix = f"Check {ROLE}_api_url from the node, before its token expires."
        yield health.Hop("token", health.WARNING, f"the node cannot renew its token: {token['error']}", fix)
