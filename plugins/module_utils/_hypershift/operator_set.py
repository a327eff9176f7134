"""Gives a chosen metrics set to HyperShift's operator."""

from __future__ import annotations

from typing import Any, Callable

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import CONFIG_MAP, DEPLOYMENT, Kind, Object, Ref, dig
from .._kube import permissions, shared
from .._kube.applier import Outcome
from .._kube.permissions import Need
from . import hypershift_operator as operator
from . import metrics_sets, sre_config
from .estate import PREFIX, SRE_CONFIG
from .part import Feature, Paths
from .shared_text import SharedText

_ENGINE = Kind("multicluster.openshift.io", "MultiClusterEngine")
_VARIABLE_UNDO = "metrics_set"
# HyperShift's SRE filters nothing without this. One that someone else wrote is left as it is.
_SRE = SharedText(SRE_CONFIG, sre_config.KEY, "sre_config", lambda text: text or "")


class OperatorSet(Feature):
    """With no set given nothing is touched, not even what an earlier run set. Only removal restores that."""

    name = "set"

    def is_on(self) -> bool:
        return True

    def state(self, old: Object) -> Object:
        if "set" in self.context.settings and self.context.operator is None and not self.reader.refused:
            raise ClusterError(f"{operator.OPERATOR} is missing, so it cannot be given a set. Leave {PREFIX}set out.")
        if "set" in self.context.settings and not self._to_give:
            self.role.warnings.append(
                f"HyperShift's operator keeps its own set: {self._obstacle}. {PREFIX}set filters only what we collect."
            )
        return {}

    @property
    def _obstacle(self) -> str:
        engines = self.context.discovery.everywhere(_ENGINE)
        return operator.why_set_cannot_last(engines[0], self.context.operator) if engines else ""

    @property
    def _to_give(self) -> str | None:
        name = self.context.settings.get("set")
        return str(name) if name and not self._obstacle else None

    def _flags(self) -> SharedText | None:
        """Under MCE only these outlast a reinstall of the operator."""
        engines = self.context.discovery.everywhere(_ENGINE)
        if not engines:
            return None
        namespace = dig(engines[0], "spec", "localClusterName") or "local-cluster"
        ref = Ref(CONFIG_MAP, namespace, "hypershift-operator-install-flags")
        return SharedText(
            ref, "installFlagsToAdd", "install_flags", lambda text: f"{operator.flagged_set(text or '')}\n"
        )

    def needs(self, new: Object | None) -> list[Need]:
        if not self._to_give and (new is not None or not self.remembered(_VARIABLE_UNDO)):
            return []
        needs = permissions.to(self.cluster, "get patch", DEPLOYMENT, operator.OPERATOR.namespace)
        for text in filter(None, (_SRE, self._flags())):
            verbs = "get patch delete" if new is None else "get create patch"
            needs += permissions.to(self.cluster, verbs, CONFIG_MAP, text.ref.namespace)
        return needs

    def edit_before(self, new: Object | None) -> Outcome:
        if new is not None:
            return Outcome()
        flags = self._flags()
        outcome = flags.restore(self, _restored_flags) if flags else Outcome()
        if undo := self.remembered(_VARIABLE_UNDO):
            outcome.add(self._edit_variable(lambda entry: undo["was"] if dig(entry, "value") == undo["set"] else entry))
            self.applier.remember(_VARIABLE_UNDO, None)
        outcome.add(_SRE.restore(self, lambda text, undo: None))
        return outcome

    def edit_after(self, new: Object) -> Outcome:
        name, outcome = self._to_give, Outcome()
        if name is None:
            return outcome
        if name == metrics_sets.SRE:
            ours = sre_config.render(self.context.metrics_set(name))
            outcome.add(
                _SRE.change(self, lambda text, undo: (text, None) if text is not None and not undo else (ours, True))
            )
        if flags := self._flags():
            edited = flags.change(self, lambda text, undo: _flags_with(name, text, undo))
            outcome.add(self._with_restart_warning(edited))

        def chosen(entry: Object | None) -> Object | None:
            if dig(entry, "value", default=metrics_sets.TELEMETRY).lower() == name.lower():
                return entry
            earlier = self.remembered(_VARIABLE_UNDO)
            is_ours = earlier and dig(entry, "value") == earlier["set"]
            self.applier.remember(_VARIABLE_UNDO, {"was": earlier["was"] if is_ours else entry, "set": name})
            return {"name": operator.VARIABLE, "value": name}

        outcome.add(self._edit_variable(chosen))
        return outcome

    def _edit_variable(self, change: Callable[[Object | None], Object | None]) -> Outcome:
        def changed(deployment: Object | None) -> Object | None:
            if deployment and (entry := change(operator.variable(deployment))) != operator.variable(deployment):
                operator.set_variable(deployment, entry)
            return deployment

        def show(deployment: Object) -> str:
            return f"{operator.VARIABLE}={dig(operator.variable(deployment), 'value', default='')}\n"

        return self._with_restart_warning(shared.edit(self.applier, operator.OPERATOR, changed, show))

    @staticmethod
    def _with_restart_warning(outcome: Outcome) -> Outcome:
        if outcome.changes:
            outcome.warnings.append(
                f"Changing {operator.VARIABLE} restarts HyperShift's operator and every control-plane operator."
            )
        return outcome

    def paths(self, state: Object) -> Paths:
        if given := self._to_give:
            live = operator.current_set(self.reader.get(operator.OPERATOR))
            problem = f"its {operator.VARIABLE} is {live}, not {given}" if live != given else None
            yield "HyperShift's operator", [health.check("metrics set", problem, detail=live, state=health.WARNING)]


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
