"""Runs where the real Loki is not on PATH. It speaks JSON only."""

import gzip
import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from lab import loki
from lab.loki import logql
from lab.loki.tenant import HOUR, SECOND, Tenant


def _pushed(body):
    def entry(stamp, line, metadata=None):
        if not (isinstance(line, str) and stamp.isdigit()):
            raise ValueError
        return int(stamp), line, metadata or {}

    return [(stream["stream"], [entry(*value) for value in stream["values"]]) for stream in body["streams"]]


def _exported(body, indexed):
    def flat(part):
        return {one["key"].replace(".", "_"): one["value"]["stringValue"] for one in part.get("attributes", [])}

    for logs in body["resourceLogs"]:
        resource = flat(logs["resource"])
        labels = {name: resource.pop(name) for name in (one.replace(".", "_") for one in indexed) if name in resource}
        entries = []
        for record in (record for scope in logs["scopeLogs"] for record in scope["logRecords"]):
            own = {
                "observed_timestamp": record["observedTimeUnixNano"],
                "severity_text": record.get("severityText", ""),
            }
            entries.append((int(record["timeUnixNano"]), record["body"]["stringValue"], resource | flat(record) | own))
        yield labels, entries


class Loki:
    def __init__(self, otlp_labels, **limits):
        self.tenants, self.otlp_labels = defaultdict(lambda: Tenant(**limits)), otlp_labels
        self.known_empty = set()

    def answer(self, method, path, parameters, headers, body, now):
        if path == "/ready":
            return 200, "ready"
        if not headers.get("X-Scope-OrgID"):
            return 401, "no org id"
        tenant = self.tenants[headers["X-Scope-OrgID"]]
        if path == "/loki/api/v1/query_range":
            return self._query(tenant, parameters, now)
        if path not in ("/loki/api/v1/push", "/otlp/v1/logs"):
            return 404, "404 page not found"
        if method != "POST":
            return 405, ""
        if len(body) > 100 * 2**20 and "json" not in headers.get("Content-Type"):
            return 413, "request body too large"
        try:
            if len(body) > 100 * 2**20 or not (headers.get("Content-Type") or "").startswith("application/json"):
                raise ValueError
            parsed = json.loads({None: bytes, "gzip": gzip.decompress}[headers.get("Content-Encoding")](body))
            streams = _pushed(parsed) if path.endswith("push") else list(_exported(parsed, self.otlp_labels))
        except (ValueError, KeyError, AttributeError):
            return 400, "the body cannot be read"
        return tenant.push(streams, now)

    def _query(self, tenant, parameters, now):
        query, start, end, limit = parameters["query"], *(int(parameters[name]) for name in ("start", "end", "limit"))
        if limit > 5000:
            return 400, "max entries limit per query exceeded"
        try:
            found = {(time, line, str(labels)): labels for labels, time, line in logql.run(query, tenant.streams)}
        except ValueError as error:
            return 400, str(error)
        # What is over three hours old shows only once its chunk has been flushed, which is never here.
        shown = [key for key in sorted(found) if max(start, now - 3 * HOUR) <= key[0] < end][:limit]
        if "|=" in query and end < now - 600 * SECOND and (not shown or (tenant, query, start) in self.known_empty):
            self.known_empty.add((tenant, query, start))
            shown = []
        streams = {}
        for key in shown:
            streams.setdefault(key[2], {"stream": found[key], "values": []})["values"].append([str(key[0]), key[1]])
        return 200, json.dumps({"status": "success", "data": {"resultType": "streams", "result": [*streams.values()]}})


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    store, lock = Loki(loki.OTLP_LABELS + loki.CONSOLE_LABELS, **loki.LIMITS), threading.Lock()

    def serve(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        parameters = {"limit": 100, **dict(parse_qsl(url.query))}
        with self.lock:
            status, text = self.store.answer(self.command, url.path, parameters, self.headers, body, time.time_ns())
        self.send_response(status)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = serve


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", loki.PLAIN_PORT), Handler).serve_forever()
