"""What the role and the mirror program agree on: the names in a plane's mirror namespace, and their content."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from ..._core.objects import KEY_PREFIX, Object, dig
from ..scrape_sources import Source, Target, TlsFile

NAME = "control-plane"  # of the Service, the Endpoints, the Secret and the ServiceMonitor
LABEL = KEY_PREFIX + "mirror"
TLS_VERSION = KEY_PREFIX + "tls-version"  # the monitor's label, which holds the Secret's resourceVersion
LAYOUT_LABEL, LAYOUT_KEY = KEY_PREFIX + "mirror-layout", "layout.json"  # of the ConfigMaps that say what to mirror


def tls_files(sources: Iterable[Source]) -> list[TlsFile]:
    return sorted({file for source in sources for file in source.tls_files.values()})


def key_of(file: TlsFile) -> str:
    """In the one Secret that holds all copies. No object's name has an underscore."""
    return f"{file.kind.lower()}_{file.name}_{file.key}"


def subsets(namespace: str, targets: Iterable[Target]) -> list[Object]:
    """One for each source, with a port of the source's name. `namespace` is the plane's."""

    def port_of(target: Target) -> tuple[str, int]:
        return target.source, target.port

    def address(target: Target) -> Object:
        return {"ip": target.ip, "targetRef": {"kind": "Pod", "namespace": namespace, "name": target.pod}}

    return [
        {"ports": [{"name": name, "port": port}], "addresses": [address(target) for target in group]}
        for (name, port), group in groupby(sorted(sorted(targets), key=port_of), port_of)
    ]


def targets_in(endpoints: Object | None) -> frozenset[Target]:
    return frozenset(
        Target(port.get("name", ""), dig(address, "targetRef", "name", default=""), address["ip"], port["port"])
        for subset in dig(endpoints, "subsets", default=[])
        for port in subset.get("ports") or ()
        for address in subset.get("addresses") or ()
    )
