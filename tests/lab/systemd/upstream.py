"""Usage: upstream.py VERSION FLAGS...

Stands in for the upstream systemd_exporter, with each version's flags, labels and silence about a failing bus.
"""

import argparse
import json
import os
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

os.geteuid = lambda: 0  # jeepney names its uid to the bus, which knows every process of the lab as root
version = tuple(map(int, sys.argv[1].split(".")))
old = version < (0, 5)
bus_address = ("unix:path=" if old else "") + os.environ["DBUS_SYSTEM_BUS_ADDRESS"]
prefix = "--collector" if old else "--systemd.collector"
parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument(f"{prefix}.unit-{'whitelist' if old else 'include'}", dest="include", default=".+")
parser.add_argument(f"{prefix}.unit-{'blacklist' if old else 'exclude'}", dest="exclude", default=r".+\.device")
parser.add_argument(f"{prefix}.enable-restart-count", dest="restarts", action="store_true")
parser.add_argument("--web.listen-address", dest="address", default=":9558")
parser.add_argument("--web.disable-exporter-metrics", action="store_true")
parser.add_argument("--web.max-requests", type=int)
flags = parser.parse_args(sys.argv[2:])


def samples(bus):
    def call(path, interface, *what):
        address = DBusAddress(path, "org.freedesktop.systemd1", f"org.freedesktop.{interface}")
        return unwrap_msg(bus.send_and_get_reply(new_method_call(address, *what)))[0]

    def get(path, interface, name):
        return call(path, "DBus.Properties", "Get", "ss", (f"org.freedesktop.systemd1.{interface}", name))[1]

    for name, _, load, state, _, _, path, *_ in call("/org/freedesktop/systemd1", "systemd1.Manager", "ListUnits"):
        if load != "loaded" or not re.fullmatch(flags.include, name) or re.fullmatch(flags.exclude, name):
            continue
        kind = name.rpartition(".")[2]
        if version < (0, 3) and kind != "service":
            kind = ""
        for each in ("active", "activating", "deactivating", "inactive", "failed"):
            shown = get(path, "Service", "Type") if version < (0, 3) and kind else kind
            yield "unit_state", {"name": name, "type": shown, "state": each}, int(each == state)
        if kind == "service":
            started = get(path, "Unit", "ActiveEnterTimestamp") / 1e6 if state == "active" else 0
            yield "unit_start_time_seconds", {"name": name, **({"type": kind} if version >= (0, 3) else {})}, started
            if flags.restarts:
                yield "service_restart_total", {"state" if old else "name": name}, get(path, "Service", "NRestarts")
    if version >= (0, 7):
        yield "watchdog_enabled", {}, 0


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        families = {}
        try:
            with open_dbus_connection(bus_address) as bus:
                for name, labels, value in samples(bus):
                    kind = "counter" if name.endswith("_total") else "gauge"
                    pairs = ",".join(f"{key}={json.dumps(text)}" for key, text in labels.items())
                    lines = families.setdefault(name, [f"# TYPE systemd_{name} {kind}\n"])
                    lines.append(f"systemd_{name}{{{pairs}}} {value}\n")
        except Exception as error:
            print("error collecting metrics:", error, flush=True)
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4")
        self.end_headers()
        self.wfile.write("".join(line for lines in families.values() for line in lines).encode())


host, _, port = flags.address.rpartition(":")
HTTPServer((host, int(port)), Handler).serve_forever()
