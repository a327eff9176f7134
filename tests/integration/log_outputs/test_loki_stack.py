"""fluentd, through the gateway into Loki."""

import shutil
import time

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import accounts
from lab import loki
from lab.api import manifest
from lab.world import wait_for
from support import events, forwarding
from support.forwarding import spec_with
from support.log_node import Node, fresh, pod_log

NAMESPACE = "openshift-windows-logging"
pytestmark = pytest.mark.lab("cluster", "loki")


@pytest.fixture(scope="module", autouse=True)
def stack(api):
    loki.move_in(api)
    rights = [accounts.WRITES_LOGS]
    own = [manifest("Namespace", NAMESPACE), *accounts.cluster_roles(rights), *accounts.objects("n", None, rights)]
    api.apply(*own)
    monkeypatch = pytest.MonkeyPatch()
    monkeypatch.setattr(forwarding, "WRITER_TOKEN", api.token("writer-n", NAMESPACE))
    yield
    monkeypatch.undo()
    for item in own:
        api.delete(item["kind"], item["metadata"]["name"], item["metadata"].get("namespace"))
    loki.move_out(api)
    wait_for(lambda: not api.get("Namespace", NAMESPACE), "the namespace to go")


def messages(node):
    return [record["message"] for record in loki.records(f'{{kubernetes_host="{node.hostname}"}}')]


def test_the_data_model_otel_is_found_by_the_consoles_queries(tmp_path):
    output = {**loki.OUTPUT, "lokiStack": {**loki.OUTPUT["lokiStack"], "dataModel": "Otel"}}
    with Node(tmp_path, forwarder=spec_with(output)) as node:
        node.append(pod_log(pod="otel"), fresh("ERROR twice", "ERROR twice", "x" * 300_000))
        node.start()
        node.wait_for_status(lambda status: status["delivered"] == 5)
    found = loki.entries('{ k8s_pod_name = "otel", k8s_namespace_name="shop" } | severity_text=~"error|err|eror"')
    assert [(line, labels["k8s_node_name"]) for _, labels, line in found] == [("ERROR twice", node.hostname)] * 2
    assert loki.entries('{ openshift_log_type="infrastructure" } |= "started with"', "infrastructure")


@pytest.mark.slow
@pytest.mark.parametrize("status", [302, 403])
def test_records_wait_while_the_gateway_refuses(tmp_path, status):
    with Node(tmp_path, forwarder=loki.SPEC) as node:
        with loki.outage(status):
            node.append(pod_log(), fresh("kept"))
            node.start()
            assert f"HTTP {status}" in node.wait_for_status(lambda it: it["failing"])["last_error"]
        assert node.wait(lambda: messages(node), "the line") == ["kept"]


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ("fluentd", "loki"))), reason="needs fluentd and loki on PATH")
def test_a_stream_that_loki_refuses_is_not_hidden_by_one_that_it_takes(tmp_path):
    with Node(tmp_path, forwarder=loki.SPEC) as node:
        node.append(pod_log(pod="known"), fresh("first"))
        node.start()
        node.wait(lambda: messages(node), "the first line")
        loki.set_limits(application={"max_global_streams_per_user": 1})
        try:
            time.sleep(3)
            node.append(pod_log(pod="extra"), fresh("refused"))
            node.append(pod_log(pod="known"), fresh("second"))
            status = node.wait_for_status(lambda it: it["refused_streams"] == 1 and it["waiting"] == 1)
            assert "active stream limit" in status["last_refusal"].lower()
            assert sorted(messages(node)) == ["first", "second"]
        finally:
            loki.set_limits()
        node.wait(lambda: sorted(messages(node)) == ["first", "refused", "second"], "all three")


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ("fluentd", "loki"))), reason="needs fluentd and loki on PATH")
def test_100000_lines_arrive_across_rotation_a_restart_and_an_outage(tmp_path):
    def write(start, stop):
        for first in range(start, stop, 1000):
            node.append(pod_log(), fresh(*range(first, first + 1000)))
            time.sleep(0.1)

    with Node(tmp_path, forwarder=loki.SPEC) as node:
        file = node.folder / pod_log()
        node.start()
        write(0, 30_000)
        file.rename(f"{file}.20260202-141403")
        write(30_000, 50_000)
        node.stop()
        write(50_000, 55_000)
        file.rename(f"{file}.20260202-141404")
        node.start()
        with loki.outage():
            write(55_000, 80_000)
            node.wait_for_status(lambda status: status["failing"])
            node.kill()
            node.start()
            write(80_000, 100_000)
        node.wait(lambda: loki.entries(f'{{kubernetes_host="{node.hostname}"}} |= `"99999"`'), "the last line", 120)
        status = node.wait_for_status(lambda status: not status["buffered_bytes"])
        assert (status["rejected"], status["lost"]) == (0, 0)
        assert sorted(set(map(int, messages(node)))) == list(range(100_000))


def test_audit_logs_wait_for_the_right_to_their_tenant(api, tmp_path):
    spec, right = spec_with(loki.OUTPUT, refs=["audit", "infrastructure"]), accounts.WRITES_AUDIT
    grant = [
        *accounts.cluster_roles([right]),
        accounts.binding("audit", right, {"kind": "ServiceAccount", "name": "writer-n", "namespace": NAMESPACE}),
    ]
    with Node(tmp_path, forwarder=spec, event_channels=["Security"]) as node:
        now = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime())
        events.give(
            node, {**events.FAILED_LOGON, "message": events.FAILED_LOGON["message"].replace("2026-02-02T19:14:03", now)}
        )
        node.start()
        node.wait_for_status(lambda status: "403" in (status["last_error"] or ""))
        api.apply(*grant)
        try:
            (record,) = node.wait(lambda: loki.records('{log_type="audit"}', "audit"), "the event")
        finally:
            for item in grant:
                api.delete(item["kind"], item["metadata"]["name"])
    assert record["windows_event"]["outcome"] == "failure"
    assert loki.records('{log_type="infrastructure"} |= "failed to log on"', "infrastructure") == []
