"""See modules/telemetry_filter.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import inputs, options
from ..module_utils._core.errors import InputError
from ..module_utils._core.options import Option, Table
from ..module_utils._hypershift.telemetry import allow_list, discover, remote_write, rules
from ..module_utils._hypershift.telemetry.rules import Telemetry
from ..plugin_utils._cluster_action import ClusterAction

_SOURCES = ("allow_list", "selectors", "from_cluster")


def _as_given(name: str, value: Any) -> Any:
    return inputs.plain(value)


def _result(telemetry: Telemetry, given: list[str]) -> dict[str, Any]:
    return {
        "selectors": list(telemetry.selectors),
        "dropped": [selector for selector in given if selector not in telemetry.selectors],
        "write_relabel_configs": remote_write.write_relabel_configs(telemetry.selectors),
        "rule_groups": telemetry.groups(),
        "required_metrics": telemetry.required,
        "unusable_rules": telemetry.unusable,
        "unreadable_rules": list(telemetry.unreadable),
    }


class ActionModule(ClusterAction):
    needs_cluster = False
    tables = (
        Table(
            "",
            options.text(
                "allow_list",
                "The text of `metrics.yaml` in `openshift-monitoring/telemetry-config`, or of that whole ConfigMap.",
                _as_given,
            ),
            Option("selectors", "raw", _as_given, "A list of up to 5,000 PromQL selectors, or a single one."),
            options.listing(
                "prometheus_rules",
                "The cluster's PrometheusRule objects. Those in `openshift-*` namespaces override the built-in rules.",
                inputs.list_of(inputs.mapping),
                elements="dict",
                default=[],
            ),
            options.flag(
                "from_cluster", "Whether to read the allow-list and the PrometheusRules from the cluster.", False
            ),
        ),
    )

    def work(self) -> dict[str, Any]:
        if sum(self.given.get(name, False) is not False for name in _SOURCES) != 1:
            raise InputError(f"Give exactly one of {', '.join(_SOURCES)}.")
        if self.given.get("from_cluster"):
            return dict(
                self.ask("telemetry", lambda facts: _result(discover.telemetry(facts), discover.selectors(facts)))
            )
        text = self.given.get("allow_list")
        given = list(allow_list.parse(self.given["selectors"])) if text is None else allow_list.read(str(text))
        telemetry = rules.derive(given, self.given.get("prometheus_rules", []))
        return {**_result(telemetry, given), "warnings": list(telemetry.unreadable)}
