"""A real API server that restarts, throttles and refuses."""

import base64
import json
import os
import signal
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding

from lab import cluster
from lab.api import manifest, role_for
from lab.pki import Authority
from lab.world import HOST, listening, wait_for
from support import playbooks
from support.playbooks import api_writes, dump

pytestmark = [pytest.mark.lab("monitoring"), pytest.mark.slow]
PKI = Path(os.environ.get("LAB_DIR", ""), "pki")


@pytest.fixture
def play(tmp_path):
    """Afterwards, whatever happened, `install` converges and `uninstall` leaves nothing."""
    inventory = tmp_path / "hosts"
    inventory.write_text("[windows]\nn windows_monitoring_node_ip=192.0.2.19 windows_monitoring_install=no\n")

    def run(name, **options):
        settings = {"blindspot_roles": "windows_monitoring", "blindspot_wait": name == "uninstall", **options}
        return playbooks.play(name, inventory=inventory, **settings)

    before = dump()
    yield run
    run("install")
    assert ("PrometheusRule", "openshift-windows", "windows-exporter") in dump()
    with api_writes() as writes:
        assert run("install").changed == 0
    assert writes == []
    run("uninstall")
    assert dump() == before


@pytest.fixture
def webhook(api):
    """Call it with a function that decides on each new Role, which comes halfway through an installation."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            refusal = "" if review["request"]["name"] == "probe" else self.server.decide()
            self.server.probed = True
            review["response"] = {
                "uid": review["request"]["uid"],
                "allowed": not refusal,
                "status": {"message": refusal},
            }
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(review).encode())

    authority = Authority("lab-ca", PKI)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*authority.issue("webhook", HOST))
    server = ThreadingHTTPServer((HOST, 0), Handler)
    server.socket, server.probed = context.wrap_socket(server.socket, server_side=True), False
    threading.Thread(target=server.serve_forever, daemon=True).start()
    rule = {
        "apiGroups": ["rbac.authorization.k8s.io"],
        "apiVersions": ["v1"],
        "resources": ["roles"],
        "operations": ["CREATE"],
    }
    client = {
        "url": f"https://{HOST}:{server.server_port}/",
        "caBundle": base64.b64encode(authority.cert.read_bytes()).decode(),
    }
    hook = {"name": "policy.example.test", "rules": [rule], "clientConfig": client, "sideEffects": "None"}

    def install(decide):
        server.decide = decide
        api.apply(
            manifest("ValidatingWebhookConfiguration", "policy", webhooks=[{**hook, "admissionReviewVersions": ["v1"]}])
        )
        probe = {"json": manifest("Role", "probe"), "params": {"dryRun": "All"}}
        wait_for(lambda: api.call("POST", api.url("Role", None, "default"), **probe) and server.probed, "the webhook")

    yield install
    api.delete("ValidatingWebhookConfiguration", "policy")
    server.decide = str


def test_a_webhook_refuses_halfway(play, webhook, api):
    webhook(lambda: "no new roles today")
    result = play("install", fails=True)
    assert "Cannot apply Role openshift-windows/prometheus-k8s" in result
    assert "no new roles today" in result
    assert api.get("Namespace", "openshift-windows")


def test_the_api_server_restarts_halfway(play, webhook):
    restarts = []

    def restart_once():
        if not restarts:
            for path in Path("/proc").glob("[0-9]*/cmdline"):
                words = path.read_text().rstrip("\0").split("\0")
                if words[0].endswith("/kube-apiserver") and f"--bind-address={HOST}" in words:
                    os.kill(int(path.parent.name), signal.SIGKILL)
                    wait_for(lambda: not listening(HOST, 6443), "the API server to end")
                    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
                    restarts.append(subprocess.Popen(words, start_new_session=True, **quiet))
                    break
        return ""

    webhook(restart_once)
    play("install")
    assert len(restarts) == 1


def test_the_api_server_throttles(play, api):
    flow = {"apiVersion": "flowcontrol.apiserver.k8s.io/v1", "metadata": {"name": "slow"}}
    limited = {"nominalConcurrencyShares": 0, "borrowingLimitPercent": 0, "limitResponse": {"type": "Reject"}}
    everything = {"verbs": ["patch"], "apiGroups": ["*"], "resources": ["*"], "namespaces": ["*"], "clusterScope": True}
    rules = [{"subjects": [{"kind": "User", "user": {"name": "slow"}}], "resourceRules": [everything]}]
    objects = [
        {**flow, "kind": "PriorityLevelConfiguration", "spec": {"type": "Limited", "limited": limited}},
        {
            **flow,
            "kind": "FlowSchema",
            "spec": {"priorityLevelConfiguration": {"name": "slow"}, "matchingPrecedence": 5, "rules": rules},
        },
        *role_for({"kind": "User", "name": "slow"}, "slow", None, [("*", "*", "*")]),
    ]

    def remove(items):
        for item in items:
            api.call("DELETE", api.url(item["kind"], "slow", None, item["apiVersion"]), missing_ok=True)

    def refusals():
        return Path(os.environ["LAB_AUDIT_LOG"]).read_text().count('"code":429')

    def lift_after_three():
        wait_for(lambda: refusals() >= earlier + 3, "three refusals", interval=1)
        remove(objects[:2])

    earlier = refusals()
    api.apply(*objects)
    threading.Thread(target=lift_after_three, daemon=True).start()
    try:
        play("install", env={"KUBECONFIG": cluster.kubeconfig("slow")})
    finally:
        remove(objects)
    assert refusals() >= earlier + 3


def test_an_expired_token_is_named(play, api):
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=").decode()

    header, claims, _ = api.token("default", "default").split(".")
    claims = {**json.loads(base64.urlsafe_b64decode(claims + "==")), "exp": int(time.time()) - 600}
    signed = f"{header}.{encoded(json.dumps(claims).encode())}"
    key = serialization.load_pem_private_key((PKI / "kube-apiserver-accounts.key").read_bytes(), None)
    token = f"{signed}.{encoded(key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256()))}"
    login = {"K8S_AUTH_HOST": api.server, "K8S_AUTH_SSL_CA_CERT": api.http.verify, "K8S_AUTH_API_KEY": token}
    result = play("install", env=login, fails=True)
    assert "may have expired. Log in" in result
    assert token[-20:] not in result


def test_a_namespace_is_stuck_terminating(play, api):
    play("install")
    api.patch("Namespace", "openshift-windows", None, {"metadata": {"finalizers": ["example.test/hold"]}})
    try:
        assert "is still terminating" in play("uninstall", blindspot_wait_timeout=3)
        assert "openshift-windows is stuck terminating" in play("install", fails=True)
    finally:
        api.patch("Namespace", "openshift-windows", None, {"metadata": {"finalizers": None}})
