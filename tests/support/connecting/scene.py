"""Two clusters and three proxies, and a folder for kubeconfigs that lead to them."""

import base64
import json

import yaml

from lab.pki import Authority
from lab.world import HOST
from support.connecting import clients
from support.connecting.servers import NAME, ApiServer, HttpProxy, Server, SocksProxy

EXEC_VERSION = "client.authentication.k8s.io/v1"


def data(path):
    return base64.b64encode(path.read_bytes()).decode()


class Scene:
    def __init__(self, pki, ours):
        self.ours, self.visits, self.folder = ours, [], None
        self.ca, self.other_ca = Authority("ca", pki), Authority("other-ca", pki)
        self.alice, pair = self.ca.issue("alice"), self.ca.issue("server", HOST, NAME, "127.0.0.1")
        self.servers = {
            "staging": Server(ApiServer, "staging", self.visits, pair, self.ca.cert),
            "production": Server(ApiServer, "production", self.visits, pair, self.ca.cert),
            "loopback": Server(ApiServer, "loopback", self.visits, pair, address="127.0.0.1"),
            "plain": Server(ApiServer, "plain", self.visits),
            "http": Server(HttpProxy, "http", self.visits),
            "https": Server(HttpProxy, "https", self.visits, pair),
            "socks5": Server(SocksProxy, "socks5", self.visits),
        }

    def proxy(self, scheme, login=""):
        return f"{scheme}://{login + '@' if login else ''}{HOST}:{self.servers[scheme].port}"

    def config(self, server="staging", user=None, name=None, cluster=None):
        """A kubeconfig with one of each, all called `name`. In `cluster`, None removes a key."""
        name = name or server
        cluster = {"server": self.servers[server].url, "certificate-authority": str(self.ca.cert), **(cluster or {})}
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": name, "cluster": {key: one for key, one in cluster.items() if one is not None}}],
            "users": [{"name": name, "user": {"token": f"for-{server}"} if user is None else user}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
            "current-context": name,
        }

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = yaml.safe_dump(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def plugin(self, status=None, script="", name="plugin", **fields):
        """A user whose exec plugin runs `script`, and then prints `status`."""
        credential = json.dumps({"apiVersion": EXEC_VERSION, "kind": "ExecCredential", "status": status})
        path = self.write(name, f"#!/bin/sh\n{script}\ncat <<EOF\n{credential}\nEOF\n")
        path.chmod(0o755)
        return {"exec": {"apiVersion": EXEC_VERSION, "command": str(path), "interactiveMode": "Never", **fields}}

    def taken(self):
        """The different visits since the last time."""
        visits = [visit for number, visit in enumerate(self.visits) if visit not in self.visits[:number]]
        self.visits.clear()
        return visits

    def as_kubectl(self, *flags, options=None, wrap=list, **environment):
        """Assert that a request and a port-forward of ours arrive as kubectl's request does, and say how that is."""
        self.taken()
        done = clients.kubectl(self.folder, environment, *flags, wrap=wrap)
        theirs = self.taken()
        for ours in self.ours:
            outcome = ours(self.folder, environment, "version", **options or {})
            assert (self.taken(), not outcome.error) == (theirs, not done.returncode), (outcome, done.stderr)
            if not outcome.error and outcome.server.startswith("https:"):
                outcome = ours(self.folder, environment, "forward", **options or {})
                assert self.taken() == theirs, outcome
        return {key: value for visit in theirs for key, value in visit.items()}

    def error(self, action="version", options=None, **environment):
        errors = {ours(self.folder, environment, action, **options or {}).error for ours in self.ours}
        assert len(errors) == 1, errors
        return errors.pop()
