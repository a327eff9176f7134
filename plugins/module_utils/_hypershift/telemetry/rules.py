"""Works out which allow-listed series a control plane can produce, and the rules and scraped metrics behind them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..._core.errors import InputError
from ..._kube import yaml_document
from ..._kube.manifests import MONITORING, manifest
from ..._prometheus.promql import PromQLError
from ..._prometheus.selectors import CLUSTER_ID, NAME, Selector
from ..components import COMPONENTS
from . import allow_list
from .builtin_rules import BUILT_IN, VERSION_DEPENDENT, Rule
from .per_cluster import OnHyperShiftMonitors, PerCluster

RULE_NAME = "blindspot-telemetry"
GROUP = "blindspot-telemetry.rules"
# Without it Thanos Ruler evaluates the rules, and their results are never remote-written.
LEAF_LABEL = {"openshift.io/prometheus-rule-evaluation-scope": "leaf-prometheus"}
MAX_CHAIN = 50


@dataclass(frozen=True)
class Telemetry:
    selectors: tuple[str, ...]  # the control planes' part of the allow-list, as written
    rules: tuple[Rule, ...]  # each after those that it reads
    required: dict[str, list[str]]  # for `MetricsSet.required`
    unusable: dict[str, str]  # allow-listed series that read a control plane but get no rule, and why
    unreadable: tuple[str, ...] = ()  # a sentence for each needed rule that the parser cannot read

    @classmethod
    def of(cls, filtered: Mapping[str, Any]) -> Telemetry:
        """From what the module telemetry_filter returns."""
        rules = tuple(
            Rule(rule["record"], rule["expr"], tuple(rule.get("labels", {}).items()))
            for group in filtered["rule_groups"]
            for rule in group["rules"]
        )
        selectors, unreadable = tuple(filtered["selectors"]), tuple(filtered["unreadable_rules"])
        return cls(selectors, rules, filtered["required_metrics"], filtered["unusable_rules"], unreadable)

    def on_hypershift_monitors(self) -> Telemetry:
        """The same, for a plane that stays on HyperShift's own monitors, which label series differently."""
        rules = tuple(replace(rule, expr=OnHyperShiftMonitors(rule.expr).text) for rule in self.rules)
        return replace(self, rules=rules)

    def groups(self) -> list[dict[str, Any]]:
        """A single group, since Prometheus keeps the order only within one."""
        rules = [
            {"record": rule.record, "expr": rule.expr, **({"labels": dict(rule.labels)} if rule.labels else {})}
            for rule in self.rules
        ]
        return [{"name": GROUP, "rules": rules}] if rules else []

    def prometheus_rule(self, namespace: str) -> dict[str, Any]:
        return prometheus_rule(self.groups(), namespace)

    def rule_file(self) -> str:
        """For a receiver that holds the whole fleet."""
        return yaml_document.dump({"groups": self.groups()})


def prometheus_rule(groups: list[dict[str, Any]], namespace: str) -> dict[str, Any]:
    """For one plane's namespace, to which user workload monitoring confines it."""
    return manifest(MONITORING, "PrometheusRule", RULE_NAME, namespace, labels=LEAF_LABEL, spec={"groups": groups})


def derive(selectors: Any, prometheus_rules: Iterable[Mapping[str, Any]] = ()) -> Telemetry:
    """`prometheus_rules` may be all of the cluster's: only the platform's own count."""
    resolver = _Resolver(_platform_rules(prometheus_rules))
    kept, needs, unusable = [], _Needs(), {}
    for text, selector in allow_list.parse(selectors).items():
        found = resolver.selector(selector)
        if found.is_met:
            kept.append(text)
            needs.absorb(found)
        for name in resolver.records(selector):
            outcome = resolver.record(name)
            if outcome.reads_plane and not outcome.is_met:
                unusable[name] = outcome.obstacle
    required: dict[str, list[str]] = {}
    for key, pattern in sorted(needs.scraped):
        if pattern != "up":  # Prometheus makes it, and no relabeling drops it
            required.setdefault(key, []).append(pattern)
    return Telemetry(tuple(kept), tuple(needs.rules), required, unusable, tuple(resolver.unreadable))


@dataclass
class _Needs:
    scraped: set[tuple[str, str]] = field(default_factory=set)  # component key, name pattern
    rules: dict[Rule, None] = field(default_factory=dict)  # an ordered set
    obstacle: str = ""

    @property
    def reads_plane(self) -> bool:
        return bool(self.scraped)

    @property
    def is_met(self) -> bool:
        return self.reads_plane and not self.obstacle

    def absorb(self, other: _Needs) -> None:
        self.scraped |= other.scraped
        self.rules.update(other.rules)


def _any_of(options: list[_Needs]) -> _Needs:
    """All the options that are met. Failing that, the most telling failure."""
    result = _Needs()
    for option in options:
        if option.is_met:
            result.absorb(option)
    return result if result.is_met else next((option for option in options if option.reads_plane), result)


class _Resolver:
    def __init__(self, cluster_rules: Iterable[Rule]) -> None:
        self._definitions: dict[str, list[Rule]] = {rule.record: [] for rule in BUILT_IN}
        seen = set()
        for rule in cluster_rules:
            if replace(rule, source="") not in seen:
                seen.add(replace(rule, source=""))
                self._definitions.setdefault(rule.record, []).append(rule)
        self._known: dict[str, _Needs] = {}
        self._chain: list[str] = []
        self.unreadable: list[str] = []

    def records(self, selector: Selector) -> list[str]:
        names = sorted(self._definitions) if selector.name is None else [selector.name]
        return [name for name in names if name in self._definitions and selector.accepts(NAME, name)]

    def selector(self, selector: Selector) -> _Needs:
        pattern = selector.name_pattern or ".+"
        options = [self.record(name) for name in self.records(selector) if name not in self._chain]
        if selector.name not in self._definitions:
            options.append(_Needs({(component.key, pattern) for component in COMPONENTS if component.serves(selector)}))
        return _any_of(options)

    def record(self, name: str) -> _Needs:
        if len(self._chain) >= MAX_CHAIN:
            raise InputError(f"The rule for {self._chain[0]} rests on a chain of over {MAX_CHAIN} rules. Shorten it.")
        if name not in self._known:
            self._chain.append(name)
            needs = _any_of([self._rule(_for_any_version(rule)) for rule in self._definitions[name]])
            if not needs.is_met:
                needs = _any_of([needs, *(self._rule(rule) for rule in BUILT_IN if rule.record == name)])
            self._known[self._chain.pop()] = needs
        return self._known[name]

    def _rule(self, rule: Rule) -> _Needs:
        try:
            expression = PerCluster(rule.expr)
        except PromQLError as error:
            has_ours = any(ours.record == rule.record for ours in BUILT_IN)
            result = "A built-in rule stands in" if has_ours else "If it reads control-plane metrics, they are not sent"
            self.unreadable.append(f"The rule for {rule.record} in {rule.source} cannot be read: {error}. {result}.")
            return _Needs()
        needs, obstacles = _Needs(), list(expression.obstacles)
        for selector in expression.selectors:
            if selector.name == rule.record:
                continue  # a running total reads its own last value
            found = self.selector(selector)
            needs.absorb(found)
            if not found.is_met:
                what = selector.name_pattern or "a series"
                obstacles.append(f"it reads {what}, which cannot be had from a control plane")
        if obstacles:
            needs.obstacle = f"The rule in {rule.source} cannot be used: {obstacles[0]}."
        needs.rules[replace(rule, expr=expression.text)] = None
        return needs


def _for_any_version(rule: Rule) -> Rule:
    """A plane may be older or newer than the cluster that the rule is from. Ours answers where that one cannot."""
    if rule.record not in VERSION_DEPENDENT:
        return rule
    (ours,) = (built_in for built_in in BUILT_IN if built_in.record == rule.record)
    return replace(rule, expr=f"({rule.expr}\n) or on () ({ours.expr})")  # the line break ends a comment


def _platform_rules(objects: Iterable[Mapping[str, Any]]) -> list[Rule]:
    """A tenant's rule must not decide what leaves the cluster, and neither may our own or HyperShift's copies."""
    try:
        platform = [item for item in objects if _source(item).startswith(("openshift-", "/"))]
        return [
            rule
            for item in sorted(platform, key=_source)
            for group in item["spec"].get("groups") or ()
            if group.get("name") != GROUP
            for rule in _recording_rules(group, _source(item))
        ]
    except (AttributeError, KeyError, TypeError):
        raise InputError("prometheus_rules must be a list of PrometheusRule objects, each with spec.groups.") from None


def _recording_rules(group: Mapping[str, Any], source: str) -> Iterator[Rule]:
    for rule in group.get("rules") or ():
        labels = {**(group.get("labels") or {}), **(rule.get("labels") or {})}
        if rule.get("record") and CLUSTER_ID not in labels:
            pairs = tuple(sorted((str(key), str(value)) for key, value in labels.items()))
            yield Rule(str(rule["record"]), str(rule["expr"]).strip(), pairs, source)


def _source(item: Mapping[str, Any]) -> str:
    metadata = item.get("metadata") or {}
    return f"{metadata.get('namespace', '')}/{metadata.get('name', '')}"
