"""A forwarder's inputs. Containers are chosen by globs on NAMESPACE/POD/CONTAINER, and by their pod's labels."""

from __future__ import annotations

from ..._core import inputs
from ..._core.objects import Object
from ..routing import AUDIT_LOGS, NODE_LOGS
from . import parts
from .parts import Part, UnsupportedError

RESERVED = ("application", "infrastructure", "audit")
_PLATFORM = ("default", "openshift*", "kube*")
_LOG_STORE = (
    *(f"openshift-logging/{pod}-*/*" for pod in ("logfilesmetricexporter", "elasticsearch", "kibana")),
    *(f"openshift-logging/*/{container}" for container in ("loki*", "gateway", "opa")),
)
_OPERATOR = inputs.choice("In", "NotIn", "Exists", "DoesNotExist")


def read(part: Part, has_audit: bool, warnings: list[str]) -> list[Object]:
    """Empty for the inputs that have nothing on a Windows node."""
    kind = part.need("type", inputs.text)
    if kind == "receiver" or (kind == "audit" and not has_audit):
        lacking = (
            "has no input of the type receiver" if kind == "receiver" else "is not set to read the channel Security"
        )
        warnings.append(f"{part.where} is left out, because a Windows node {lacking}.")
        return []
    if kind not in RESERVED:
        raise UnsupportedError(f"{part.where} has the unknown type {kind}")
    own = part.part(kind)
    found = {"application": _application, "infrastructure": _infrastructure, "audit": _audit}[kind](own)
    # A Part of its own, because no tuning is meant to keep anything back.
    tuning = Part(f"{own.where}.tuning", own.get("tuning", inputs.mapping))
    limit = parts.rate_limit((tuning if kind == "application" else tuning.part("container")), "rateLimitPerContainer")
    warnings += [f"{where} is not followed on Windows nodes." for where in tuning.unread()]
    part.require_all_read()
    return [{**one, "rate_limit": limit} if limit and one["source"] == "container" else one for one in found]


def _audit(part: Part) -> list[Object]:
    """The other sources exist only on Linux nodes."""
    listed = part.all("sources", inputs.choice("auditd", "kubeAPI", "openshiftAPI", "ovn"))
    return [AUDIT_LOGS] if "auditd" in listed or not listed else []


def _glob(part: Part) -> str:
    return f"{part.get('namespace', inputs.text) or '*'}/*/{part.get('container', inputs.text) or '*'}"


def _application(part: Part) -> list[Object]:
    includes = [_glob(one) for one in part.parts("includes")]
    # An include that names one of the platform's families lifts the exclusion of that whole family.
    platform = [name for name in _PLATFORM if not any(glob.startswith(name.rstrip("*")) for glob in includes)]
    selector = part.part("selector")
    tests = [[key, "In", [value]] for key, value in (selector.get("matchLabels", parts.texts) or {}).items()]
    tests += [
        [one.need("key", inputs.text), one.need("operator", _OPERATOR), one.all("values", inputs.text)]
        for one in selector.parts("matchExpressions")
    ]
    excludes = [*map(_glob, part.parts("excludes")), *(f"{name}/*/*" for name in platform)]
    found = {"source": "container", "includes": includes or ["*/*/*"], "excludes": excludes, "selector": tests}
    return [{**found, "named": True} if includes or part.parts("excludes") else found]


def _infrastructure(part: Part) -> list[Object]:
    includes = [f"{name}/*/*" for name in _PLATFORM]
    containers = {"source": "container", "includes": includes, "excludes": list(_LOG_STORE), "selector": []}
    known: dict[str, Object] = {"node": NODE_LOGS, "container": containers}
    return [known[source] for source in part.all("sources", inputs.choice(*known)) or known]
