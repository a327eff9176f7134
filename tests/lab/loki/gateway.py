"""Usage: python -m lab.loki.gateway CERT KEY

The LokiStack's Route and gateway. The real API server reviews each token and its rights.
"""

import functools
import http.client
import json
import re
import ssl
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from lab import loki
from lab.api import Api

PATH = re.compile(r"/api/logs/v1/(application|infrastructure|audit)(/(?:loki/api|otlp)/v1/\w+)")
WRITES = ("/loki/api/v1/push", "/otlp/v1/logs")
NAMESPACE = re.compile(r'(kubernetes_namespace_name|k8s_namespace_name) *=~? *"([^"]*)"')
ADMINS = {"system:cluster-admins", "cluster-admin", "dedicated-admin"}


class RefusalError(Exception):
    pass


@functools.lru_cache
def review(resource, spec, _second):
    api = Api()
    url = f"{api.server}/apis/{resource}"
    return api.call("POST", url, json={"spec": json.loads(spec)})["status"]


def user_of(token):
    status = review("authentication.k8s.io/v1/tokenreviews", json.dumps({"token": token}), int(time.time()))
    return status.get("authenticated") and status["user"]


def may(user, verb, tenant, namespace=""):
    what = {"group": "loki.grafana.com", "resource": tenant, "name": "logs", "verb": verb, "namespace": namespace}
    spec = {"user": user["username"], "groups": user["groups"], "resourceAttributes": what}
    return review("authorization.k8s.io/v1/subjectaccessreviews", json.dumps(spec), int(time.time()))["allowed"]


def restricted(user, tenant, query):
    """Outside the admins' groups, a reader of `application` gets only the namespaces that it names and may read."""
    if (tenant != "application" or ADMINS & set(user["groups"])) and may(user, "get", tenant):
        return query
    label, named = NAMESPACE.search(query).groups() if NAMESPACE.search(query) else ("", "")
    allowed = [name for name in named.split("|") if name and may(user, "get", tenant, name)]
    if tenant != "application" or not allowed:
        raise RefusalError(403)
    return query.replace("{", f'{{{label}=~"{"|".join(allowed)}", ', 1)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, answer = self.ask_loki(*self.admitted(), body)
        except RefusalError as refusal:
            status, answer = refusal.args[0], b'{"errorType":"observatorium-api"}'
        self.send_response(status)
        if status == 302:
            self.send_header("Location", "/oauth/authorize")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST = relay

    def admitted(self):
        url = urlsplit(self.path)
        if url.path == "/oauth/authorize":  # what a client that follows the redirect would take for success
            raise RefusalError(200)
        try:
            raise RefusalError(int(loki.outage_file().read_text() or 502))
        except FileNotFoundError:
            pass
        if not (match := PATH.fullmatch(url.path)):
            raise RefusalError(401)
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if not (user := token and user_of(token)):
            raise RefusalError(302)
        tenant, path = match.groups()
        if path in WRITES:
            if not may(user, "create", tenant):
                raise RefusalError(403)
            return tenant, path
        parameters = dict(parse_qsl(url.query))
        return tenant, f"{path}?{urlencode({**parameters, 'query': restricted(user, tenant, parameters['query'])})}"

    def ask_loki(self, tenant, path, body):
        connection = http.client.HTTPConnection("127.0.0.1", loki.PLAIN_PORT)
        try:
            headers = {name: self.headers[name] for name in ("Content-Type", "Content-Encoding") if self.headers[name]}
            connection.request(self.command, path, body, {**headers, "X-Scope-OrgID": tenant})
            response = connection.getresponse()
            return response.status, response.read()
        except OSError:
            return 502, b""
        finally:
            connection.close()


def main(cert, key):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    server = ThreadingHTTPServer((loki.ADDRESS, 443), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
