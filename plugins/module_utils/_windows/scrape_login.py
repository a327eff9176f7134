"""The password of the nodes' metrics ports, and its way to Prometheus.

One Secret has the password that is wanted, and another the login that Prometheus sends. A node admits both. The second
follows the first only once every node has that, so a change of the password fails no scrape.
"""

from __future__ import annotations

import base64
import hmac
import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import SERVICE_MONITOR, Object, Ref, dig, unrendered
from .._kube.manifests import MONITORING, manifest
from .._kube.reader import Reader
from .._lifecycle.feature import Context
from .targets import Targets

EXPIRY = "blindspot_windows_certificate_expiry_timestamp_seconds"
_PASSWORD = re.compile(r"[!-~]{16,72}")  # bcrypt reads no more


@dataclass(frozen=True)
class Login:
    username: str
    password: str = field(repr=False)

    @property
    def header(self) -> str:
        return "Basic " + base64.b64encode(f"{self.username}:{self.password}".encode()).decode()


def _values(secret: Object | None) -> dict[str, str]:
    data = dig(secret, "data", default={})
    return {key: base64.b64decode(value).decode(errors="replace").strip() for key, value in data.items()}


def wanted_in(secret: Object | None) -> Login | None:
    """Each password has a user of its own, whose name tells nothing about it without the salt."""
    values = _values(secret)
    if not (secret and values.get("password")):
        return None
    if not _PASSWORD.fullmatch(values["password"]):
        raise ClusterError(
            f"The password in {Ref.of(secret)} is not 16 to 72 ASCII characters without spaces. Correct it, or delete "
            "that Secret to have a password generated."
        )
    digest = hmac.new(values.get("salt", "").encode(), values["password"].encode(), "sha256").hexdigest()
    return Login(f"prometheus-{digest[:12]}", values["password"])


def sent_in(secret: Object | None) -> Login | None:
    values = _values(secret)
    return Login(values["username"], values["password"]) if values.get("username") and values.get("password") else None


def _secret(ref: Ref, values: dict[str, str]) -> Object:
    data = {key: base64.b64encode(value.encode()).decode() for key, value in values.items()}
    return unrendered(manifest("v1", "Secret", ref.name, ref.namespace, data=data))


@dataclass(frozen=True)
class Plan:
    targets: Targets
    context: Context
    held: Sequence[Object]  # by each node: its `login`, and when its certificate `expires`
    is_scraping: bool  # already
    is_moving: bool = False

    @property
    def can_be_used(self) -> bool:
        """prometheus-operator drops a whole monitor whose Secret is missing, so a rendered one waits for that."""
        context = self.context
        return context.method.is_immediate or not self.is_scraping or bool(context.facts.get(self.targets.login))

    def objects(self) -> list[Object]:
        if self.context.run.renders:
            return []
        facts, targets = self.context.facts, self.targets
        # The nodes go on with their password while they move to this stack.
        source = targets.in_other_stack if self.is_moving and not facts.get(targets.login) else targets
        password = facts.get(source.password)
        if not wanted_in(password):
            password = _secret(targets.password, {"password": secrets.token_hex(24), "salt": secrets.token_hex(16)})
        wanted, sent = cast(Login, wanted_in(password)), sent_in(facts.get(source.login))
        if not sent or all(one["login"] == wanted.username for one in self.held):
            sent = wanted
        return [
            _secret(targets.password, {"password": wanted.password, "salt": _values(password).get("salt", "")}),
            _secret(targets.login, {"username": sent.username, "password": sent.password}),
            self._rule(sent),
        ]

    def _rule(self, sent: Login) -> Object:
        """prometheus-operator does not watch our Secrets. A change of this label makes it read them again."""
        name, first = f"{self.targets.name}-certificate", min((one["expires"] for one in self.held), default=None)
        rules = [{"record": EXPIRY, "expr": f"vector({first})", "labels": {"job": self.targets.name}}] if first else []
        namespace, labels = self.targets.stack.rule_place(self.targets.namespace, joins_platform=False)
        labels, spec = (
            {**labels, "blindspot.openshift/login": sent.username},
            {"groups": [{"name": name, "rules": rules}]},
        )
        return unrendered(manifest(MONITORING, "PrometheusRule", name, namespace, labels=labels, spec=spec))


def hops(targets: Targets, now: Reader) -> Iterator[health.Hop]:
    """Whether Prometheus has taken up the login."""
    sent = sent_in(now.get(targets.login))
    prometheus = targets.stack.prometheus(now.cluster)
    loaded = now.once("configuration", lambda: prometheus.api("status/config")["yaml"])
    problem = None if sent and sent.username in loaded else f"Prometheus does not use {targets.login} yet"
    yield health.check("login", problem, prometheus.logs)


def require_in_monitor(targets: Targets, facts: Reader) -> None:
    monitor = facts.get(Ref(SERVICE_MONITOR, targets.namespace, targets.name))
    if not any("basicAuth" in endpoint for endpoint in dig(monitor, "spec", "endpoints", default=())):
        raise ClusterError(
            f"The nodes are about to ask for a password, which is now in {targets.login}, but Prometheus would not "
            "send it. Run blindspot.openshift.render, apply the folder, and run this again."
        )
