"""One fluentd follows a forwarder with every kind of output."""

import base64
import json
import os
from pathlib import Path

import pytest

from lab import logging as store
from lab import loki
from lab.logging import rsyslog
from lab.pki import Authority
from support.log_node import Node, fresh, pod_log
from support.receiver import receiver

pytestmark = pytest.mark.lab("logging", "loki")
LONG = "é" * 200_000


def secret(key):
    return {"secretName": "all", "key": key}


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority("relay-ca", tmp_path_factory.mktemp("relay"))


@pytest.fixture(scope="module")
def relay(authority):
    with rsyslog.running(authority.folder, authority) as received:
        yield received


@pytest.fixture(scope="module")
def hook():
    with receiver() as server:
        yield server


@pytest.fixture(scope="module")
def node(tmp_path_factory, authority, relay, hook):
    login = {"username": secret("user"), "password": secret("password")}
    sections = {
        "loki": ("loki", {"url": loki.PLAIN_URL, "tenantKey": '{.kubernetes.namespace_name||"nodes"}'}),
        "search": (
            "elasticsearch",
            {"url": f"https://{store.SERVICE_NAMES[0]}:{store.PORT}", "index": 'own-{.log_type||"x"}', "version": 8},
        ),
        "hook": (
            "http",
            {
                "url": "http://hook.example/in?a=b",
                "proxyURL": hook.url.replace("//", "//u:p%40@"),
                "authentication": login,
            }
            | {"headers": {"X-Site": "east"}, "tuning": {"compression": "gzip"}},
        ),
        "siem": ("splunk", {"url": hook.url, "authentication": {"token": secret("hec")}}),
        **{
            scheme: ("syslog", {"url": f"{scheme}://127.0.0.1:{port}", "rfc": "RFC5424", "msgId": scheme})
            for scheme, port in rsyslog.PORTS.items()
        },
        "old": (
            "syslog",
            {"url": f"tcp://127.0.0.1:{rsyslog.PORTS['tcp']}", "rfc": "RFC3164", "payloadKey": "{.message}"},
        ),
    }
    outputs = {name: {"name": name, "type": kind, kind: fields} for name, (kind, fields) in sections.items()}
    outputs["search"]["tls"] = {"ca": secret("ca"), "certificate": secret("cert"), "key": secret("key")}
    outputs["tls"]["tls"] = {"ca": secret("relay")}
    shop = {"name": "shop", "type": "application", "application": {"includes": [{"namespace": "shop"}]}}
    pipelines = [
        {"name": "shop", "inputRefs": ["shop"], "outputRefs": [name for name in outputs if name != "loki"]},
        {"name": "all", "inputRefs": ["application"], "outputRefs": ["loki"]},
    ]
    secrets = {name.lower(): Path(os.environ[f"LAB_STORE_{name}"]).read_text() for name in ("CA", "CERT", "KEY")}
    secrets |= {"relay": authority.cert.read_text(), "user": "u", "password": "µ", "hec": "token"}
    with open("/etc/hosts", "a") as hosts:
        hosts.write(f"{store.ADDRESS} {store.SERVICE_NAMES[0]}\n")
    spec = {"inputs": [shop], "outputs": list(outputs.values()), "pipelines": pipelines}
    with Node(tmp_path_factory.mktemp("node"), forwarder=spec, secrets={"all": secrets}) as node:
        node.append(pod_log(), fresh("ERROR sold out, µ"))
        node.append(pod_log("limits"), fresh("too old", age=8 * 86400) + fresh("same", "same", LONG))
        node.start()
        node.wait_for_status(lambda status: all(one["delivered"] for one in status["outputs"].values()))
        yield node
    store.request("DELETE", "/own-application")


def test_loki_gets_a_tenant_for_each_namespace_and_nothing_beyond_its_limits(node):
    selector = f'{{kubernetes_host="{node.hostname}"}} | json'
    assert [(it["message"], it["level"]) for it in loki.records(selector, "shop")] == [("ERROR sold out, µ", "error")]
    status = node.wait_for_status(lambda status: status["rejected"] and not status["buffered_bytes"])
    first, second, *pieces = (record["message"] for record in loki.records(selector, "limits"))
    assert (first, second, len(pieces), "".join(pieces)) == ("same", "same", 2, LONG)
    assert (status["outputs"]["loki"]["rejected"], "too old" in status["last_rejection"]) == (1, True)
    assert json.loads(json.loads(Path(node.pipeline.rejected_file).read_text())["record"])["message"] == "too old"


def test_elasticsearch(node):
    store.request("POST", "/own-application/_refresh")
    (hit,) = store.request("GET", "/own-application/_search")["hits"]["hits"]
    assert (hit["_source"]["message"], hit["_source"]["hostname"]) == ("ERROR sold out, µ", node.hostname)


def test_http_through_a_proxy_and_splunk(node, hook):
    headers = {path: headers for path, headers, _ in hook.requests}
    assert hook.messages("http://hook.example/in?a=b") == ["ERROR sold out, µ"]
    own = headers["http://hook.example/in?a=b"]
    logins = [base64.b64decode(own[name].split()[1]).decode() for name in ("Authorization", "Proxy-Authorization")]
    assert (logins, own["X-Site"], own["Content-Encoding"]) == (["u:µ", "u:p@"], "east", "gzip")
    assert headers["/services/collector/event"]["Authorization"] == "Splunk token"


def test_rsyslog_understands_both_formats_over_each_transport(node, relay):
    found = {one["msgid"]: one for one in node.wait(lambda: len(relay()) == 4 and relay(), "four messages")}
    for scheme in rsyslog.PORTS:
        message = found[scheme]
        assert [message[name] for name in rsyslog.FIELDS[:-1]] == [
            node.hostname,
            "shop_web_app",
            "uid-1",
            scheme,
            "err",
            "user",
        ]
        assert json.loads(message["msg"])["message"] == "ERROR sold out, µ"
    assert (found["-"]["app-name"], found["-"]["msg"]) == ("shopwebapp", " ERROR sold out, µ")
