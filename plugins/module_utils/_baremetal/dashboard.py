"""The console's dashboard of the hardware inventory."""

from __future__ import annotations

from .._core.objects import Object
from .._kube.dashboards import variable

_CHOSEN = '{host=~"$host",source=~"$source"}'
_TITLES = {"mac": "MAC", "nic": "NIC", "wwn": "WWN", "vlans": "VLANs", "speed_gbps": "Gbit/s", "arch": "Architecture"}


def _table(title: str, series: str, columns: str, value: tuple[str, str] | None = None, age: bool = False) -> Object:
    """`value` is the title and unit of a column for the series' value."""
    labels = ["host", "source", *columns.split()]
    key = ["host_namespace", *labels]
    rows = f"{'time() - ' if age else ''}max by ({', '.join(key)}) (baremetal_hw_{series}{_CHOSEN})"
    # Older consoles merge the rows that share their first label, so the first one is made unique.
    quoted = ", ".join(f'"{label}"' for label in key)
    target = {"expr": f'label_join({rows}, "a_row", "/", {quoted})', "format": "table", "instant": True, "refId": "A"}
    styles: list[Object] = [
        {"pattern": label, "alias": _TITLES.get(label, label.title()), "type": "string"} for label in labels
    ]
    if value:
        styles.append({"pattern": "Value #A", "alias": value[0], "type": "number", "unit": value[1], "decimals": 0})
    return {"title": title, "type": "table", "transform": "table", "span": 12, "styles": styles, "targets": [target]}


def content() -> Object:
    tables = [
        _table("Changes", "change_timestamp_seconds", "component part change old new", ("Age", "s"), age=True),
        _table("Servers", "system_info", "node vendor product serial"),
        _table("BIOS", "bios_info", "vendor version date"),
        _table("CPU models", "cpu_info", "model arch"),
        _table("Logical CPUs", "cpu_count", "", ("Count", "short")),
        _table("Memory", "memory_bytes", "", ("Installed", "bytes")),
        _table("NICs", "nic_info", "nic mac model speed_gbps addresses vlans"),
        _table("Disks", "disk_size_bytes", "disk type vendor model serial wwn", ("Size", "bytes")),
        _table("Age of the data", "observed_timestamp_seconds", "", ("Age", "s"), age=True),
    ]
    return {
        "title": "Bare Metal / Hardware",
        "uid": "blindspot-baremetal-hw",
        "schemaVersion": 14,
        "templating": {
            "list": [variable("host", "baremetal_hw_host_info"), variable("source", "baremetal_hw_system_info")]
        },
        "rows": [
            {"title": table["title"], "showTitle": False, "panels": [{**table, "id": number}]}
            for number, table in enumerate(tables, 1)
        ],
    }
