"""Translates a ClusterLogForwarder's spec into routes and outputs."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..._core import inputs
from ..._core.errors import InputError
from ..._core.objects import dig
from ..routing import AUDIT_LOGS, Output, Route, Routing
from . import filters, kinds, parts, sources
from .connection import Connection
from .parts import Part, UnsupportedError
from .references import References

ALL = "all"
_LINUX_ONLY = ("serviceAccount", "collector", "managementState")


class Translation:
    """Making one reads nothing but the spec. `title` names that in messages."""

    def __init__(
        self,
        title: str,
        spec: Mapping[str, Any],
        wanted: Collection[str] | None,
        asks_api: bool,
        has_audit: bool = False,
    ) -> None:
        """Without `wanted`, the outputs of the type lokiStack are followed. `asks_api` says that labels are known."""
        self.title, self.warnings = title, list[str]()
        self.left_out: dict[str, str] = {}  # the pipelines that we cannot follow, each with its warning
        self._spec, self._asks_api, self._has_audit = Part(title, spec), asks_api, has_audit
        self._outputs = self._spec.named("outputs")
        self.types = {name: part.need("type", inputs.text) for name, part in self._outputs.items()}
        chosen = self._chosen(wanted)
        self.others = [name for name in self.types if name not in chosen and self.types[name] in kinds.READERS]
        self._inputs = {name: Part(f"The input {name}", {"type": name}) for name in sources.RESERVED}
        self._inputs.update(self._spec.named("inputs"))
        self._filters = self._spec.named("filters")
        routes = (self._route(name, part, chosen) for name, part in self._spec.named("pipelines").items())
        self.routes = [route for route in routes if route]
        self._spec.ignore(*_LINUX_ONLY)
        self._warn_of(list(self._spec.unread(deep=False)))

    @property
    def followed(self) -> list[str]:
        return [name for name in self.types if any(name in route.outputs for route in self.routes)]

    @property
    def needs_writer(self) -> bool:
        """Whether an output may use the token of our ServiceAccount."""
        return any(map(self._is_writer, self.followed))

    @property
    def writes_audit(self) -> bool:
        """With that token."""
        return any(
            self._is_writer(name) for route in self.routes if AUDIT_LOGS in route.inputs for name in route.outputs
        )

    def _is_writer(self, name: str) -> bool:
        source = dig(self._outputs[name].values, self.types[name], "authentication", "token", "from")
        return self.types[name] == "lokiStack" or source == "serviceAccount"

    def routing(self, references: References) -> Routing:
        outputs = {name: output for name in self.followed if (output := self._output(name, references))}
        routes = [replace(route, outputs=[name for name in route.outputs if name in outputs]) for route in self.routes]
        if not outputs:
            raise InputError(self.why_nothing())
        return Routing([route for route in routes if route.outputs], list(outputs.values()))

    def why_nothing(self) -> str:
        reasons = " ".join(dict.fromkeys(self.warnings)) or "Give it a pipeline with an input, and an output to follow."
        return f"{self.title} leaves Windows nodes nothing to send. {reasons}"

    def _warn_of(self, unread: Sequence[str]) -> None:
        self.warnings += [f"{where} is not followed on Windows nodes." for where in unread]

    def _chosen(self, wanted: Collection[str] | None) -> list[str]:
        for name in wanted or ():
            if name != ALL and name not in self.types:
                raise InputError(f"{self.title} has no output {name}. {inputs.suggestion(name, [*self.types, ALL])}")
        chosen = []
        for name, kind in self.types.items():
            if kind not in kinds.READERS:
                self.warnings.append(f"{self._outputs[name].where} is left out, because {kind} is not supported.")
            elif kind == "lokiStack" if wanted is None else {name, ALL} & set(wanted):
                chosen.append(name)
        return chosen

    def _referenced(self, pipeline: Part, key: str, known: Mapping[str, Part]) -> dict[str, Part]:
        names = pipeline.all(key, parts.name)
        for name in names:
            if name not in known:
                hint = inputs.suggestion(name, known) if known else "Define it."
                raise InputError(f"{pipeline.where}.{key} names {name}, which does not exist. {hint}")
        return {name: known[name] for name in names}

    def _route(self, name: str, part: Part, chosen: Collection[str]) -> Route | None:
        outputs = [output for output in self._referenced(part, "outputRefs", self._outputs) if output in chosen]
        own_inputs = self._referenced(part, "inputRefs", self._inputs).values()
        own_filters = self._referenced(part, "filterRefs", self._filters).values()
        if not outputs:
            return None
        try:
            part.require_all_read()
            found = [source for one in own_inputs for source in sources.read(one, self._has_audit, self.warnings)]
            route = Route(name, found, filters.read(list(own_filters)), outputs)
            if route.asks_api and not self._asks_api:
                raise UnsupportedError("it depends on pod labels, and the node is not set to look those up")
        except UnsupportedError as error:
            self.left_out[name] = f"{part.where} is left out, because {error}."
            self.warnings.append(self.left_out[name])
            return None
        return route if found else None

    def _output(self, name: str, references: References) -> Output | None:
        part, kind = self._outputs[name], self.types[name]
        try:
            output = kinds.READERS[kind](Connection(part, part.part(kind), references, self.warnings))
        except UnsupportedError as error:
            self.warnings.append(f"{part.where} is left out, because {error}.")
            return None
        pods = any(
            one["source"] == "container" for route in self.routes if name in route.outputs for one in route.inputs
        )
        if output.settings.get("asks_api") and pods and not self._asks_api:
            raise InputError(
                f"{part.where} takes its tenant or index from what only the API server knows of a pod, and the node is "
                "not set to look that up. Set windows_logging_pod_metadata to true (for the module fluentd_config, "
                "give api_url and api_token), or use a field such as .kubernetes.namespace_name."
            )
        self._warn_of(list(part.unread()))
        return output
