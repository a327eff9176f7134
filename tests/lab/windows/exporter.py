"""Usage: python -m lab.windows.exporter BUILD_JSON [FLAG...]

Stands in for the exporter's program: each version's flags, refusals and metric names, with steady
made-up values (2 cores a quarter busy, 8 GiB of memory with 6 free).
"""

import argparse
import base64
import functools
import json
import re
import ssl
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import bcrypt
import yaml

from lab.windows.programs import log_error, unix_path

GIB = 2**30
BCRYPT = re.compile(r"\$2[aby]?\$(0[4-9]|[12]\d|3[01])\$[./A-Za-z0-9]{53}")


def samples(minor, seconds):
    """Metric lines, less their prefix, by collector."""
    shares = {"idle": 0.75, "user": 0.15, "privileged": 0.1, "dpc": 0.02, "interrupt": 0.01}
    pod = ',namespace="shop",pod="iis-0",container="iis"' if minor >= 31 else ""
    by_collector = {
        "cpu": [
            f'cpu_time_total{{core="0,{core}",mode="{mode}"}} {seconds * share}'
            for core in range(2)
            for mode, share in shares.items()
        ],
        "memory": [f"memory_available_bytes {6 * GIB}"]
        + ([f"memory_physical_total_bytes {8 * GIB}"] if minor >= 29 else []),
        "os": ['os_info{product="Windows Server"} 1']
        + ([f"os_physical_memory_free_bytes {6 * GIB}"] if minor < 31 else []),
        "logical_disk": [
            f'logical_disk_{what}{{volume="C:"}} {value}'
            for what, value in {
                "size_bytes": 100 * GIB,
                "free_bytes": 60 * GIB,
                **dict.fromkeys(("reads_total", "writes_total"), seconds * 10),
                **dict.fromkeys(("read_seconds_total", "write_seconds_total"), seconds / 50),
            }.items()
        ],
        "service": [
            'service_start_mode{name="kubelet",start_mode="auto"} 1',
            'service_state{name="kubelet",state="running"} 1',
            'service_state{name="kubelet",state="stopped"} 0',
        ],
        "container": [
            f'container_{what}{{container_id="containerd://0a1b"{pod}}} {value}'
            for what, value in [
                ("cpu_usage_seconds_total", seconds / 10),
                ("memory_usage_private_working_set_bytes", GIB),
            ]
        ],
        "net": [f'net_bytes_{way}_total{{nic="Ethernet"}} {seconds * 1000}' for way in ("received", "sent")],
        **{name: [] for name in ("process", "system", "tcp", "textfile")},
    }
    if minor < 31:
        by_collector["cs"] = [f"cs_physical_memory_bytes {8 * GIB}"]
    if minor >= 24:
        by_collector["physical_disk"] = []
    return by_collector


def parse_flags(minor, flags):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--collectors.enabled", dest="collectors", default="cpu,logical_disk,net,os,service,system")
    parser.add_argument("--telemetry.addr" if minor < 21 else "--web.listen-address", dest="listen", default=":9182")
    parser.add_argument("--log.format" if minor < 23 else "--log.file")
    parser.add_argument("--web.max-requests")
    parser.add_argument("--collector.process.whitelist" if minor < 23 else "--collector.process.include")
    if minor < 29:
        parser.add_argument("--collector.service.services-where")
    parser.add_argument("--telemetry.path", dest="path", default="/metrics")
    if minor >= 15:
        parser.add_argument("--config.file", dest="config")
    if minor >= 16:
        parser.add_argument("--web.config.file", dest="web")
    known, unknown = parser.parse_known_args(flags)
    if unknown:  # before the real one has opened the event log
        sys.exit(f"error: unknown long flag '{unknown[0].partition('=')[0]}', try --help")
    config = vars(known).get("config")
    if config and unix_path(config).exists():  # the real MSI makes an empty one
        settings = yaml.safe_load(unix_path(config).read_text()) or {}
        parser.set_defaults(
            path=settings.get("telemetry", {}).get("path", "/metrics"),
            web=settings.get("web", {}).get("config", {}).get("file"),
        )
    return vars(parser.parse_args(flags))


def web_config(path):
    """The real one reads it again for each connection, and refuses unknown keys and what is no bcrypt hash."""
    config = yaml.safe_load(unix_path(path).read_text())
    if config.keys() - {"tls_server_config", "http_server_config", "basic_auth_users"}:
        raise OSError(f"field not found in {path}")
    if not all(BCRYPT.fullmatch(hashed) for hashed in config.get("basic_auth_users", {}).values()):
        raise OSError("crypto/bcrypt: hashedSecret too short to be a bcrypted password")
    return config


def tls_context(config):
    files, context = config["tls_server_config"], ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(unix_path(files["cert_file"]), unix_path(files["key_file"]))
    return context


def admits(config, header):
    users, (scheme, _, login) = config.get("basic_auth_users"), (header or "").partition(" ")
    user, _, password = base64.b64decode(login if scheme == "Basic" else "").partition(b":")
    return not users or (user.decode() in users and is_password(password, users[user.decode()]))


@functools.cache
def is_password(password, hashed):
    return bcrypt.checkpw(password, hashed.encode())


def main(build_file, *flags):
    build = json.loads(Path(build_file).read_text())
    minor = int(build["version"].split(".")[1])
    prefix = "wmi" if minor < 13 else "windows"
    if "--version" in flags:  # the real one reads no flag after it
        parse_flags(minor, flags[: flags.index("--version")])
        print(f"{prefix}_exporter, version {build['version']}")
        return
    options = parse_flags(minor, flags)
    collectors = options["collectors"].split(",")
    for name in set(collectors) - set(samples(minor, 0)):
        log_error(f"{prefix}_exporter", f"couldn't enable collectors: unknown collector {name}")
        sys.exit(1)
    if build["silent"]:
        threading.Event().wait()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if options.get("web") and not admits(web_config(options["web"]), self.headers["Authorization"]):
                self.send_response(401)
                self.send_header("WWW-Authenticate", "Basic")
                self.end_headers()
                return
            available = samples(minor, time.monotonic())
            lines = [f'exporter_build_info{{branch="HEAD",goversion="go1",version="{build["version"]}"}} 1']
            for name in collectors:
                lines += [f'exporter_collector_success{{collector="{name}"}} 1', *available[name]]
            self.send_response(200 if self.path == options["path"] else 404)
            self.send_header("Content-Type", "text/plain; version=0.0.4")
            self.end_headers()
            if self.path == options["path"]:
                self.wfile.write("".join(f"{prefix}_{line}\n" for line in lines).encode())

        def log_request(self, *arguments):
            pass

    address, _, port = options["listen"].rpartition(":")

    class TlsServer(ThreadingHTTPServer):
        def get_request(self):
            client, peer = super().get_request()
            context = tls_context(web_config(options["web"]))
            return context.wrap_socket(client, server_side=True, do_handshake_on_connect=False), peer

    if options.get("web"):
        tls_context(web_config(options["web"]))
    (TlsServer if options.get("web") else ThreadingHTTPServer)((address, int(port)), Handler).serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
