"""Where there is no operator: writes the agent's configuration and keys, and has it reload."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...._core.objects import Object
from ...._prometheus.relabeling import Step
from . import status
from .scrapes import ENDPOINTS, Plane

_META = "__meta_kubernetes_"
_SPELLING = {"sourceLabels": "source_labels", "targetLabel": "target_label"}


def _steps(steps: Sequence[Step]) -> list[Object]:
    return [{_SPELLING.get(key, key): value for key, value in step.items()} for step in steps]


def _test(action: str, regex: str, *labels: str) -> Object:
    return {"action": action, "source_labels": [_META + label for label in labels], "regex": regex}


def _selection(selector: Object, of: str) -> Iterator[Object]:
    equalities = [
        {"key": key, "operator": "In", "values": [text]} for key, text in selector.get("matchLabels", {}).items()
    ]
    for term in equalities + selector.get("matchExpressions", []):
        key = re.sub(r"\W", "_", term["key"])
        values = "|".join(value.replace(".", r"\.") for value in term.get("values") or []) or ".*"
        action = "keep" if term["operator"] in ("In", "Exists") else "drop"
        yield _test(action, f"true;({values})", f"{of}_labelpresent_{key}", f"{of}_label_{key}")


def _job(monitor: Object, number: int, folder: Path) -> Object:
    spec, of_services = monitor["spec"], monitor["kind"] == "ServiceMonitor"
    endpoint = spec[ENDPOINTS[monitor["kind"]]][number]
    port = endpoint.get("port") or endpoint.get("targetPort")
    steps = [*_selection(spec["selector"], "service" if of_services else "pod")]
    if of_services and "port" in endpoint:
        steps.append(_test("keep", port, "endpoint_port_name"))
    elif port:
        steps.append(_test("keep", str(port), f"pod_container_port_{'number' if isinstance(port, int) else 'name'}"))
    steps.append(_test("drop", "Failed|Succeeded", "pod_phase"))
    for meta, label in (("namespace", "namespace"), ("pod_name", "pod"), ("pod_container_name", "container")):
        steps.append({"source_labels": [_META + meta], "target_label": label})
    steps.append({"target_label": "endpoint", "replacement": str(port or "")})
    tls = endpoint.get("tlsConfig", {})
    files = {
        "ca_file": tls.get("ca", {}).get("secret"),
        "cert_file": tls.get("cert", {}).get("secret"),
        "key_file": tls.get("keySecret"),
    }
    namespaces = {"names": spec["namespaceSelector"]["matchNames"]}
    return {
        "job_name": f"{monitor['kind']}/{monitor['name']}/{number}",
        "scheme": endpoint.get("scheme", "http").lower(),
        "metrics_path": endpoint.get("path", "/metrics"),
        "params": endpoint.get("params", {}),
        "tls_config": {
            "server_name": tls.get("serverName", ""),
            "insecure_skip_verify": tls.get("insecureSkipVerify", False),
            **{field: str(folder / f"{key['name']}.{key['key']}") for field, key in files.items() if key},
        },
        "kubernetes_sd_configs": [{"role": "endpoints" if of_services else "pod", "namespaces": namespaces}],
        "relabel_configs": steps + _steps(endpoint["relabelings"]),
        "metric_relabel_configs": _steps(endpoint["metricRelabelings"]),
    }


def _write(path: Path, content: bytes) -> bool:
    if path.exists() and path.read_bytes() == content:
        return False
    draft = path.with_name(".draft")
    draft.write_bytes(content)
    draft.replace(path)
    return True


class Files:
    def __init__(self, base: Object, config_file: Path) -> None:
        """`base` is Prometheus' configuration without its scrapes."""
        self._base, self._config_file, self._keys = base, config_file, config_file.with_name("keys")
        self._keys.mkdir(exist_ok=True)
        self._unloaded = config_file.exists()  # the last process may have ended between a write and its reload

    def store(self, planes: Sequence[Plane]) -> None:
        is_running = self._config_file.exists()  # Prometheus starts only once the file is there
        keys = {self._keys / f"{plane.name}.{key}": data for plane in planes for key, data in plane.keys.items()}
        # Prometheus reads keys anew for each connection, so they need no reload.
        for path, data in keys.items():
            _write(path, base64.b64decode(data))
        jobs = [
            _job(monitor, number, self._keys)
            for plane in planes
            for monitor in plane.monitors
            for number in range(len(monitor["spec"][ENDPOINTS[monitor["kind"]]]))
        ]
        changed = _write(self._config_file, json.dumps({**self._base, "scrape_configs": jobs}).encode())
        self._unloaded |= changed and is_running
        if self._unloaded:
            status.ask("POST", "/-/reload", timeout=120)
            self._unloaded = False
        for path in set(self._keys.iterdir()) - set(keys):
            path.unlink()
