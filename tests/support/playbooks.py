"""Runs the collection's playbooks in the lab, and watches what they do."""

import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from lab.api import Api
from lab.world import HOST

BOOKKEEPING = ("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "ownerReferences")
IN_EVERY_NAMESPACE = {("ConfigMap", "kube-root-ca.crt"), ("ServiceAccount", "default")}  # a moment after it is made
IN_EVERY_NAMESPACE |= {("ConfigMap", "openshift-service-ca.crt")}


class Result:
    def __init__(self, process):
        self.code, self.output = process.returncode, process.stdout
        recap = re.findall(r"^(\S+) +: (ok=.*)$", self.output, re.M)
        self.recap = {
            host: {key: int(count) for key, count in re.findall(r"(\w+)=(\d+)", line)} for host, line in recap
        }
        self.changed = sum(counts["changed"] for counts in self.recap.values())

    def __contains__(self, text):
        """Warnings are wrapped, and so is the summary, which is a list in JSON."""
        return any(" ".join(text.split()) in one for one in (" ".join(self.output.split()), self.flowing))

    @property
    def flowing(self):
        return " ".join(re.sub(r'",\n +"', " ", self.output).split())

    def __repr__(self):
        return self.output[-6000:]


def command(name, *arguments, inventory=None, **variables):
    playbook = name if str(name).endswith(".yml") else f"blindspot.openshift.{name}"
    inventory = inventory or os.environ["LAB_INVENTORY"]
    return ["ansible-playbook", str(playbook), "-i", str(inventory), "-e", json.dumps(variables), *map(str, arguments)]


def play(name, *arguments, fails=False, env=None, **variables):
    """Run a playbook with these extra variables, and assert that it ends as `fails` says, without a traceback.

    None allows either end.
    """
    if not os.environ.get("LAB_DIR"):
        raise RuntimeError("Playbooks run only inside the lab: use `make integration` or `make lab`.")
    process = subprocess.run(
        command(name, *arguments, **variables),
        env={**os.environ, "ANSIBLE_NOCOLOR": "1", **{key: str(value) for key, value in (env or {}).items()}},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    result = Result(process)
    assert fails in (None, bool(result.code)), result
    assert "Traceback" not in result, result
    return result


def verify(*arguments, fails=False, **variables):
    """Run `verify`, and return its hops."""
    report = Path(os.environ["TMPDIR"], "verify.json")
    report.unlink(missing_ok=True)
    result = play("verify", *arguments, fails=fails, blindspot_verify_json=str(report), **variables)
    assert report.exists(), result
    return json.loads(report.read_text())["hops"]


def follow(fix, **options):
    """Run the playbook that a fix names, with the variables that it gives after -e."""
    (name,) = re.findall(r"blindspot\.openshift\.(\w+)", fix)
    return play(name, *(f"-e{word.rstrip('.,')}" for word in re.findall(r"-e (\S+)", fix)), **options)


@cache
def empty_exporter():
    """The port on the controller's address at which a scrape succeeds, for a node that is only registered."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/plain; version=0.0.4")
            self.end_headers()

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer((HOST, 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def broken(hops, state="broken"):
    return [(hop["subject"], hop["hop"]) for hop in hops if hop["state"] == state]


@contextmanager
def appended(path):
    """Yields a list that, after the block, holds the lines which were added to a log."""
    lines = []
    with open(path, errors="replace") as log:
        log.seek(0, os.SEEK_END)
        yield lines
        lines += log.read().splitlines()


@contextmanager
def api_requests(user="admin", verbs=None):
    """Yields a list that, after the block, holds a user's requests as the API server's audit log has them."""
    requests = []
    with appended(os.environ["LAB_AUDIT_LOG"]) as lines:
        yield requests
    events = [json.loads(line) for line in lines if line.endswith("}") and line.startswith("{")]
    mine = [event for event in events if event["user"].get("username") == user]
    requests += [f"{event['verb']} {event['requestURI']}" for event in mine if not verbs or event["verb"] in verbs]


def api_writes(user="admin"):
    return api_requests(user, ("create", "update", "patch", "delete", "deletecollection"))


def dump():
    """Every object that someone stored, without what servers and controllers keep for themselves."""
    api, objects = Api(), {}
    versions = [
        "api/v1",
        *(
            f"apis/{group['preferredVersion']['groupVersion']}"
            for group in api.call("GET", f"{api.server}/apis")["groups"]
        ),
    ]
    for version in versions:
        for resource in api.call("GET", f"{api.server}/{version}")["resources"]:
            stored = {"list", "delete"} <= set(resource["verbs"])
            if stored and resource["kind"] not in ("Event", "Lease", "CustomResourceDefinition", "IPAddress"):
                for item in api.call("GET", f"{api.server}/{version}/{resource['name']}")["items"]:
                    metadata = item["metadata"]
                    derived = metadata.get("ownerReferences") or "endpoints.kubernetes.io/managed-by" in metadata.get(
                        "labels", {}
                    )
                    # prometheus-operator lists the kubelets, every three minutes.
                    derived = derived or (metadata.get("namespace"), metadata["name"]) == ("kube-system", "kubelet")
                    if not derived and (resource["kind"], metadata["name"]) not in IN_EVERY_NAMESPACE:
                        item["metadata"] = {key: value for key, value in metadata.items() if key not in BOOKKEEPING}
                        item["metadata"].get("annotations", {}).pop("deployment.kubernetes.io/revision", None)
                        item["metadata"].get("annotations", {}).pop("deprecated.daemonset.template.generation", None)
                        item.pop("status", None)
                        objects[resource["kind"], metadata.get("namespace", ""), metadata["name"]] = item
    return objects
