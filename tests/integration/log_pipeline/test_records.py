"""One fluentd reads every kind of line, from a folder with an awkward name, and sends them over TLS by address."""

import datetime
import ipaddress
import json
import os
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from lab.pki import Authority
from support import reference
from support.log_node import LogNode, cri, pod_log

PANIC = (
    "panic: runtime error: index out of range\n[signal 0xc0000005 code=0x0]\n\ngoroutine 1 [running]:\n"
    "main.(*Kubelet).Run(0xc000, {0x1, 0x2})\n\t/go/kubelet.go:12 +0x1d\ncreated by main.main\n\t/go/main.go:3 +0x2"
)
KLOG_ERROR = "E0202 14:14:03.000000    4242 kubelet.go:1] took 12.5µs"
NODE_LOGS = {
    "log/kube-proxy/kube-proxy.log": "kube-proxy",
    "log/hybrid-overlay/hybrid-overlay.log": "hybrid-overlay",
    "log/csi-proxy/csi-proxy.log": "csi-proxy",
    "log/wicd/daemon.exe.INFO": "wicd",
    "k/kubelet.log": "kubelet",
    "k/log/kubelet.log": "kubelet",
    "k/log/kube-proxy/kube-proxy.exe.host.user.log.INFO.20260202-141403.1": "kube-proxy",
    "k/log/hybrid-overlay-node/hybrid-overlay.log": "hybrid-overlay",
}
POD = {
    "metadata": {"uid": "uid-1", "labels": {"app": "shop", "app.kubernetes.io/name": "shop"}},
    "spec": {"containers": [{"name": "app", "image": "shop:1"}]},
    "status": {"containerStatuses": [{"name": "app", "restartCount": 0, "containerID": "containerd://c0ffee"}]},
}
OBJECTS = {
    "/api/v1/namespaces/shop": {"metadata": {"uid": "namespace-uid", "labels": {"team": "a"}}},
    "/api/v1/namespaces/shop/pods/labelled": POD,
}


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        found = OBJECTS.get(self.path)
        self.send_response(401 if self.headers["Authorization"] != "Bearer the-token" else 200 if found else 404)
        self.send_header("Content-Length", str(len(json.dumps(found))))
        self.end_headers()
        self.wfile.write(json.dumps(found).encode())


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    authority = Authority("api-ca", tmp_path_factory.mktemp("api"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*authority.issue("api", "127.0.0.1"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}"
        yield {"api_url": url, "api_ca_cert": authority.cert.read_text(), "api_token": "the-token"}
        server.shutdown()


@pytest.fixture(scope="module")
def node(tmp_path_factory, api):
    folder = tmp_path_factory.mktemp("records") / 'it\'s "a" #{1+1} %Y [é], ${tag}'
    extras = [{"path": f"{folder.parent}/*/log/app/wide*.log", "encoding": "utf-16le"}, f"{folder.parent}/*/plain.txt"]
    with LogNode(folder, node_ip="192.0.2.77", cluster_id="cluster-1", extra_files=extras, **api) as node:
        node.append(pod_log(pod="streams"), cri("stdout P aaa", "stderr F oops", "stdout F bbb"))
        node.append(pod_log(pod="split"), cri(b"stdout P 12.5\xc2", b"stdout F \xb5s"))
        node.append(pod_log(pod="bytes"), cri("stdout F took 12.5µs", b"stdout F a\xffb", "stdout F crlf\r"))
        labelled = node.append(pod_log(pod="labelled"), cri("stdout F ERROR sold out"))
        (folder / "log/containers").mkdir()
        (folder / "log/containers/labelled_shop_app-c0ffee.log").symlink_to(labelled)
        node.append(pod_log(namespace="openshift-dns", pod="infra"), cri("stdout F hello"))
        node.append("log/kubelet/kubelet.log", f"\ufeff{KLOG_ERROR}\r\nits second line\r\n{PANIC}\nno known format\n")
        node.append("log/containerd/containerd.log", 'time="2026-02-02T14:14:03.5-05:00" level=warning msg="slow"\n')
        for path in NODE_LOGS:
            node.append(path, f"I0202 14:14:03.000000 1 a.go:1] {path}\n")
        node.append("log/app/wide.log", "\ufeffgrüße \u0a15\u0100 😀\r\nsecond\r\n".encode("utf-16-le"))
        node.append("plain.txt", b"\xef\xbb\xbfplain \xff\n")
        node.start(TZ="EST5")
        node.records(at_least=23)
        yield node


@pytest.mark.parametrize(
    ("pod", "messages"),
    [("streams", ["oops", "aaabbb"]), ("split", ["12.5µs"]), ("bytes", ["took 12.5µs", "a\ufffdb", "crlf"])],
)
def test_pod_lines(node, pod, messages):
    assert node.messages(kubernetes__pod_name=pod) == messages


def test_an_unfinished_line_arrives_within_ten_seconds(node):
    node.append(pod_log(pod="unfinished"), cri("stdout P done"))
    began = time.monotonic()
    assert node.messages(1, kubernetes__pod_name="unfinished") == ["done"]
    assert time.monotonic() - began < 10


def test_a_pod_record_is_found_by_both_labels(node):
    (record,) = node.records(kubernetes__labels__app="shop", kubernetes__labels__app_kubernetes_io_name="shop")
    assert record["kubernetes"] == {
        "namespace_name": "shop",
        "namespace_id": "namespace-uid",
        "namespace_labels": {"team": "a"},
        "pod_name": "labelled",
        "pod_id": "uid-1",
        "container_name": "app",
        "container_image": "shop:1",
        "host": node.hostname,
        "labels": {"app": "shop", "app_kubernetes_io_name": "shop"},
        "flat_labels": ["app=shop", "app_kubernetes_io_name=shop"],
    }
    assert record["docker"] == {"container_id": "c0ffee"}
    assert (record["@timestamp"], record["level"]) == ("2026-02-02T19:14:03.123456+00:00", "error")
    assert record["openshift"]["cluster_id"] == "cluster-1"


def test_routing(node):
    routes = {(it.get("kubernetes", {}).get("namespace_name"), it["log_type"], it["_index"]) for it in node.records()}
    assert routes == {
        ("shop", "application", "app-000001"),
        ("openshift-dns", "infrastructure", "infra-000001"),
        (None, "infrastructure", "infra-000001"),
    }


def test_the_kubelet_log(node):
    error, panic, unknown = node.records(file=f"{node.folder}/log/kubelet/kubelet.log")
    assert error["message"] == f"{KLOG_ERROR}\nits second line"
    assert (unknown["message"], panic["message"]) == ("no known format", PANIC)
    assert (error["level"], unknown["level"], panic["level"]) == ("error", "unknown", "critical")
    assert error["@timestamp"][4:] == "-02-02T19:14:03.000000+00:00"
    assert error["systemd"] == {
        "t": {"PID": "4242", "SYSTEMD_UNIT": "kubelet.service"},
        "u": {"SYSLOG_IDENTIFIER": "kubelet"},
    }


@pytest.mark.parametrize(("path", "program"), NODE_LOGS.items())
def test_node_logs_in_old_and_current_places(node, path, program):
    messages = node.messages(systemd__u__SYSLOG_IDENTIFIER=program)
    assert messages.count(f"I0202 14:14:03.000000 1 a.go:1] {path}") == 1


def test_the_containerd_log(node):
    (record,) = node.records(systemd__u__SYSLOG_IDENTIFIER="containerd")
    assert (record["@timestamp"], record["level"]) == ("2026-02-02T19:14:03.500000+00:00", "warn")


def test_extra_files(node):
    assert node.messages(file=f"{node.folder}/log/app/wide.log") == ["grüße \u0a15\u0100 😀", "second"]
    assert node.messages(file=f"{node.folder}/plain.txt") == ["plain \ufffd"]


def test_the_status_file_and_the_start_record(node):
    assert len(node.records(systemd__u__SYSLOG_IDENTIFIER="fluentd")) == 1
    stored = node.count()
    status = node.wait_for_status(lambda status: status["delivered"] == stored and not status["buffered_bytes"])
    expected = {"format": 1, "config_dir": str(node.config), "metadata": "ok", "failing": False, "rejected": 0}
    assert {name: status[name] for name in expected} == expected
    assert status["started"] < status["last_delivery"] <= status["updated"]


def test_no_port_is_open(node):
    sockets = subprocess.run(["ss", "--listening", "--all", "--processes"], capture_output=True, text=True, check=True)
    assert f"pid={os.getpid()}," in sockets.stdout  # the API above: ss does show owners
    listening = "".join(line for line in sockets.stdout.splitlines() if "LISTEN" in line)
    assert f"pid={node.process.pid}," not in listening
    assert f"pid={node.status()['pid']}," not in listening


def test_a_dry_run_leaves_the_state_alone(node, tmp_path):
    other = LogNode(tmp_path, **{**node.settings, "config_dir": f"{tmp_path}/config-b", "state_dir": f"{tmp_path}/s"})
    subprocess.run([*other.command(), "--dry-run"], check=True, capture_output=True)
    assert not [path for path in Path(other.pipeline.state_dir).rglob("*") if path.is_file()]


def leaves(tree, inside=lambda value: value if isinstance(value, dict) else None, prefix=""):
    for name, value in tree.items():
        below = inside(value)
        yield from [(prefix + name, value)] if below is None else leaves(below, inside, f"{prefix}{name}.")


def is_text(value):
    return all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))


FITS = {"keyword": is_text, "text": is_text, "date": datetime.datetime.fromisoformat, "ip": ipaddress.ip_address}
# Fields of the model that the templates leave to dynamic mapping.
DYNAMIC = (
    *("_index", "log_type", "log_source", "openshift.", "kubernetes.container_image", "kubernetes.flat_labels"),
    *("kubernetes.labels.", "kubernetes.namespace_labels."),
)


@pytest.mark.parametrize("template", ["es5-operations", "es6-operations", "es6-project"])
def test_fields_have_the_types_of_the_viaq_templates(node, template):
    (mapping,) = json.loads(reference(f"windows/viaq-{template}.template.json").read_text())["mappings"].values()
    fields = dict(leaves(mapping["properties"], lambda value: value.get("properties")))
    for record in node.records():
        for name, value in leaves(record):
            assert FITS[fields[name]["type"]](value) if name in fields else name.startswith(DYNAMIC), name
