"""Gives a chosen metrics set to HyperShift's operator."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import CONFIG_MAP, DEPLOYMENT, Kind, Object, Ref, dig
from .._kube import manifests, permissions
from .._kube.permissions import Need
from .._kube.reader import Reader
from .._lifecycle.edits import SharedEdit
from .._lifecycle.feature import Decision, Edits, Paths
from .._lifecycle.shared_text import SharedText
from . import hypershift_operator as operator
from . import metrics_sets, sre_config
from .estate import SRE_CONFIG
from .part import Part
from .settings import PREFIX

_ENGINE = Kind("multicluster.openshift.io", "MultiClusterEngine")
_VARIABLE_UNDO, _FLAGS_UNDO = "metrics_set", "install_flags"
_RESTARTS = f"Changing {operator.VARIABLE} restarts HyperShift's operator and every control-plane operator."
# HyperShift's SRE filters nothing without this. One that someone else wrote is left as it is.
_SRE = SharedText(SRE_CONFIG, sre_config.KEY, "sre_config", lambda text: text or "")


class OperatorSet(Part):
    """With no set given nothing is touched, not even what an earlier run set. Only removal restores that."""

    name = "set"

    def is_on(self) -> bool:
        return True

    def decide(self, earlier: Object) -> Decision:
        if "set" not in self.estate.settings:
            return Decision({})
        if self.estate.operator is None:
            raise ClusterError(f"{operator.OPERATOR} is missing, so it cannot be given a set. Leave {PREFIX}set out.")
        kept = f"HyperShift's operator keeps its own set: {self._obstacle}. {PREFIX}set filters only what we collect."
        return Decision({}, warnings=[kept] if self._obstacle else [])

    @property
    def _obstacle(self) -> str:
        engines = self.estate.discovery.everywhere(_ENGINE)
        return operator.why_set_cannot_last(engines[0], self.estate.operator) if engines else ""

    @property
    def _to_give(self) -> str | None:
        name = self.estate.settings.get("set")
        return str(name) if name and not self._obstacle else None

    def _flags(self) -> SharedText | None:
        """Under MCE only these outlast a reinstall of the operator."""
        engines = self.estate.discovery.everywhere(_ENGINE)
        if not engines:
            return None
        namespace = dig(engines[0], "spec", "localClusterName") or "local-cluster"
        ref = Ref(CONFIG_MAP, namespace, "hypershift-operator-install-flags")
        return SharedText(ref, "installFlagsToAdd", _FLAGS_UNDO, lambda text: f"{operator.flagged_set(text or '')}\n")

    def edits(self, state: Object | None) -> Edits:
        context, name = self.estate.context, self._to_give
        if state is None and context.undo.keys() & {_VARIABLE_UNDO, _SRE.undo_key, _FLAGS_UNDO}:
            flags = self._flags()
            undoing = flags.restore(context, _restored_flags) if flags else []
            undoing += [_variable_edit(_restored_variable, restores=True)] if _VARIABLE_UNDO in context.undo else []
            undoing += _SRE.restore(context, lambda text, undo: None)
            return Edits(before=undoing, needs=self._needs("get patch delete"))
        if state is None or name is None:
            return Edits()
        edits = []
        if name == metrics_sets.SRE:
            ours = sre_config.render(self.estate.metrics_set(name))
            edits.append(
                _SRE.change(lambda text, undo: (text, None) if text is not None and not undo else (ours, True))
            )
        # Another set is an admin's doing, and costs us nothing: our own monitors keep ours.
        if not context.writes_unattended:
            if flags := self._flags():
                edits.append(flags.change(partial(_flags_with, name), _RESTARTS))
            edits.append(_variable_edit(partial(_variable_with, name)))
        return Edits(after=edits, needs=self._needs("get create patch"))

    def _needs(self, verbs: str) -> list[Need]:
        needs = permissions.to(self.facts.cluster, "get patch", DEPLOYMENT, operator.OPERATOR.namespace)
        for text in filter(None, (_SRE, self._flags())):
            needs += permissions.to(self.facts.cluster, verbs, CONFIG_MAP, text.ref.namespace)
        return needs

    def paths(self, state: Object, now: Reader) -> Paths:
        if given := self._to_give:
            live = operator.current_set(now.get(operator.OPERATOR))
            problem = f"its {operator.VARIABLE} is {live}, not {given}" if live != given else None
            yield "HyperShift's operator", [health.check("metrics set", problem, detail=live, state=health.WARNING)]


def _variable_edit(
    change: Callable[[Object | None, Any], tuple[Object | None, Any]], restores: bool = False
) -> SharedEdit:
    """`change` works on the variable's entry in the operator's environment."""

    def changed(deployment: Object | None, undo: Any) -> tuple[Object | None, Any]:
        present = deployment and operator.variable(deployment)
        entry, undo = change(present, undo)
        if deployment and entry != present:
            operator.set_variable(deployment, entry)
        return deployment, undo

    def show(deployment: Object) -> str:
        return f"{operator.VARIABLE}={dig(operator.variable(deployment), 'value', default='')}\n"

    def part(deployment: Object) -> Object:
        own = {"name": operator.container(deployment)["name"], "env": [operator.variable(deployment)]}
        return manifests.partial(deployment, spec={"template": {"spec": {"containers": [own]}}})

    return SharedEdit(operator.OPERATOR, changed, show, _VARIABLE_UNDO, _RESTARTS, None if restores else part)


def _variable_with(name: str, entry: Object | None, undo: Object | None) -> tuple[Object | None, Object | None]:
    if dig(entry, "value", default=metrics_sets.TELEMETRY).lower() == name.lower():
        return entry, undo
    was = undo["was"] if undo and dig(entry, "value") == undo["set"] else entry
    return {"name": operator.VARIABLE, "value": name}, {"was": was, "set": name}


def _restored_variable(entry: Object | None, undo: Object | None) -> tuple[Object | None, None]:
    return undo["was"] if undo and dig(entry, "value") == undo["set"] else entry, None


def _flags_with(name: str, text: str | None, undo: Object | None) -> tuple[Any, Object | None]:
    present = operator.flagged_set(text or "")
    if (present or metrics_sets.TELEMETRY).lower() == name.lower():
        return text, undo
    earlier = undo if undo and undo["set"] == present else {"was": present, "missing": text is None}
    return operator.with_flagged_set(text or "", name), {**earlier, "set": name}


def _restored_flags(text: str, undo: Object) -> str | None:
    if operator.flagged_set(text) != undo["set"]:
        return text
    return operator.with_flagged_set(text, undo["was"]) or (None if undo["missing"] else "")
