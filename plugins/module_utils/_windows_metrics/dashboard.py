"""The console's dashboard of all Windows nodes, whoever runs their exporter."""

from __future__ import annotations

from .._kube import dashboards
from .._kube.dashboards import LINES, TABLE
from .pod_rules import NAMES
from .series import JOB

NAME = "blindspot-windows-nodes"


def _series(name: str, *matchers: str) -> str:
    chosen = ",".join([f'job="{JOB}"', 'instance=~"$instance"', *matchers])
    return f"windows_{name}{{{chosen}}}"


def _rate(name: str, *matchers: str) -> str:
    return f"rate({_series(name, *matchers)}[5m])"


def _latency(way: str) -> str:
    seconds, count = (_rate(f"logical_disk_{way}{name}_total", _DRIVES) for name in ("_seconds", "s"))
    return f"sum by ({{}}) ({seconds}) / (sum by ({{}}) ({count}) > 0)"


def _busiest(figure: str) -> str:
    names = f"topk by (container_id) (1, {NAMES})"
    return f"topk(10, sum by ({{}}) (max by (container_id) ({figure}) * on (container_id) group_left ({{}}) {names}))"


_DRIVES, _IDLE = 'volume=~"[A-Z]:"', 'mode="idle"'
_MEMORY = f'max by ({{}}) (node_memory_MemTotal_bytes{{job="{JOB}"}})'
_FREE, _SIZE = (_series(f"logical_disk_{name}_bytes", _DRIVES) for name in ("free", "size"))
_STOPPED, _AUTOMATIC = _series("service_state", 'state="stopped"'), _series("service_start_mode", 'start_mode="auto"')
_NODE, _DISK, _POD = "instance", "instance volume", "namespace pod"
_ROWS: dict[str, list[dashboards.Panel]] = {
    "CPU and memory": [
        ("CPU in use", LINES, f"1 - avg by ({{}}) ({_rate('cpu_time_total', _IDLE)})", _NODE, "percentunit"),
        (
            "Memory in use",
            LINES,
            f"1 - max by ({{}}) ({_series('memory_available_bytes')}) / {_MEMORY}",
            _NODE,
            "percentunit",
        ),
    ],
    "Disks": [
        ("Time of a read", LINES, _latency("read"), _DISK, "s"),
        ("Time of a write", LINES, _latency("write"), _DISK, "s"),
        ("Space in use", LINES, f"1 - min by ({{}}) ({_FREE} / {_SIZE})", _DISK, "percentunit"),
    ],
    "Network": [
        (title, LINES, f"sum by ({{}}) ({_rate(f'net_bytes_{title.lower()}_total')})", _NODE, "Bps")
        for title in ("Received", "Sent")
    ],
    "The busiest pods": [
        ("CPU cores", LINES, _busiest(_rate("container_cpu_usage_seconds_total")), _POD),
        ("Memory", LINES, _busiest(_series("container_memory_usage_private_working_set_bytes")), _POD, "bytes"),
    ],
    "Services": [
        (
            "Stopped, though they start automatically",
            TABLE,
            f"max by ({{}}) ({_STOPPED} == 1 and on ({{}}) {_AUTOMATIC} == 1)",
            "instance name",
        )
    ],
}
CONFIG_MAP = dashboards.config_map(
    NAME,
    {
        "title": "Windows / Nodes and pods",
        "uid": NAME,
        "templating": {"list": [dashboards.variable("instance", f'up{{job="{JOB}"}}')]},
        "rows": dashboards.rows(_ROWS),
    },
)
