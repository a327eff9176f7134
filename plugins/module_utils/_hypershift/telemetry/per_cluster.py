"""Rewrites an expression written for one cluster so that it gives each `_id` its own result."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

from ..._prometheus import promql, re2
from ..._prometheus.promql import PromQLError, kind
from ..._prometheus.selectors import CLUSTER_ID, NAME, Matcher, Selector, quote
from ..components import COMPONENTS

_HAS_ID = Matcher(CLUSTER_ID, "!=", "")
_EACH_CLUSTER = f"group by ({CLUSTER_ID}) (up{{{_HAS_ID}}})"
_LOSE_LABELS = ("absent", "absent_over_time", "scalar")
_UNITS = (("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1))


class PerCluster:
    """`text` is the new expression, unless there are `obstacles`. `selectors` are what it reads.

    It is printed here because the parser's own printing loses escapes and the colon of a subquery.
    """

    def __init__(self, expression: str) -> None:
        self.selectors: list[Selector] = []
        self.obstacles: list[str] = []
        self._query = promql.parse(expression)
        try:
            self.text = self._print(self._query.root)
        except RecursionError:
            raise PromQLError("it is nested too deeply") from None

    def _print(self, node: Any) -> str:
        node_kind = kind(node)
        if node_kind == "VectorSelector":
            return self._selector(node) + _time_shift(node)
        if node_kind == "MatrixSelector":
            inner = node.vector_selector
            return f"{self._selector(inner)}[{_duration(node.range)}]{_time_shift(inner)}"
        if node_kind == "SubqueryExpr":
            step = _duration(node.step) if node.step else ""
            return f"{self._print(node.expr)}[{_duration(node.range)}:{step}]{_time_shift(node)}"
        if node_kind == "ParenExpr":
            return f"({self._print(node.expr)})"
        if node_kind == "UnaryExpr":
            return f"-{self._print(node.expr)}"
        if node_kind == "NumberLiteral":
            return _number(node.val)
        if node_kind == "StringLiteral":
            return quote(self._query.string(node.val))
        if node_kind == "AggregateExpr":
            return self._aggregation(node)
        if node_kind == "BinaryExpr":
            return f"{self._print(node.lhs)} {node.op}{_matching(node)} {self._print(node.rhs)}"
        if node_kind == "Call":
            return self._call(node)
        raise PromQLError(f"it has a {node_kind}, which this release does not know")

    def _selector(self, node: Any) -> str:
        selector = self._query.selector(node)
        self.selectors.append(selector)
        # A hosted component is not in its standalone namespace. Beside a job, the namespace adds nothing.
        if selector.on("namespace") and not any(matcher.operator == "=" for matcher in selector.on("job")):
            self.obstacles.append("it chooses series by namespace, which user workload monitoring overwrites")
        matchers = [matcher for matcher in self._matchers(selector) if matcher != _HAS_ID]
        if node.name:
            matchers.remove(Matcher(NAME, "=", node.name))
        return f"{node.name or ''}{{{','.join(map(str, [*matchers, _HAS_ID]))}}}"

    def _matchers(self, selector: Selector) -> list[Matcher]:
        return [matcher for matcher in selector.matchers if matcher.label != "namespace"]

    def _aggregation(self, node: Any) -> str:
        labels = node.modifier.labels if node.modifier else []
        without = node.modifier and str(node.modifier.type).endswith("Without")
        grouping = f"without {_labels(labels)}" if without else f"by {_labels(labels, CLUSTER_ID)}"
        arguments = [node.expr] if node.param is None else [node.param, node.expr]
        return f"{node.op} {grouping} ({', '.join(map(self._print, arguments))})"

    def _call(self, node: Any) -> str:
        name, arguments = node.func.name, [self._print(argument) for argument in node.args]
        if name == "vector":
            return f"({_EACH_CLUSTER} * ({arguments[0]}))"
        overwrites_id = name in ("label_join", "label_replace") and arguments[1] == quote(CLUSTER_ID)
        makes_bare_vector = not arguments and name not in ("pi", "time")
        if name in _LOSE_LABELS or overwrites_id or makes_bare_vector:
            self.obstacles.append(f"its {name}() cannot keep {CLUSTER_ID}")
        return f"{name}({', '.join(arguments)})"


class OnHyperShiftMonitors(PerCluster):
    """For series from HyperShift's own monitors, where `job` is the Service's name and `apiserver` is absent."""

    def _print(self, node: Any) -> str:
        text = super()._print(node)
        if kind(node) == "VectorSelector" and self.selectors[-1].on("apiserver"):
            servers = re2.any_of(component.apiserver for component in COMPONENTS if component.apiserver)
            return f'label_replace({text}, "apiserver", "$1", "job", "({servers})")'
        return text

    def _matchers(self, selector: Selector) -> list[Matcher]:
        matchers = super()._matchers(selector)
        others = [matcher for matcher in matchers if matcher.label not in ("apiserver", "job")]
        jobs = [component.hypershift_job_pattern for component in COMPONENTS if component.is_target_of(selector)]
        return matchers if others == matchers else [*others, Matcher("job", "=~", re2.any_of(jobs))]


def _matching(binary: Any) -> str:
    modifier = binary.modifier
    if modifier is None:
        return ""
    text = " bool" if modifier.return_bool else ""
    if modifier.matching:
        on = str(modifier.matching.type).endswith("Include")
        labels = modifier.matching.labels
        text += f" on {_labels(labels, CLUSTER_ID)}" if on else f" ignoring {_labels(labels)}"
    side = {"ManyToOne": "left", "OneToMany": "right"}.get(str(modifier.card).rpartition(".")[2])
    return f"{text} group_{side} {_labels(promql.group_labels(binary))}" if side else text


def _labels(labels: list[str], *first: str) -> str:
    return f"({', '.join([*first, *(label for label in labels if label != CLUSTER_ID)])})"


def _time_shift(node: Any) -> str:
    text = f" offset {_duration(node.offset)}" if node.offset else ""
    if node.at is None:
        return text
    edge = str(node.at.type).rpartition(".")[2].lower()
    return f"{text} @ {node.at.at.timestamp() if edge == 'at' else f'{edge}()'}"


def _duration(delta: timedelta) -> str:
    milliseconds = round(delta.total_seconds() * 1000)
    return next(f"{milliseconds // size}{unit}" for unit, size in _UNITS if milliseconds % size == 0)


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")  # PromQL reads inf and nan in any case
