"""What becomes of buffered records when an output is dead, changes or goes."""

import pytest

from lab import logging as store
from support.forwarding import output
from support.log_node import LogNode, Node, fresh, pod_log
from support.receiver import receiver

pytestmark = pytest.mark.lab("logging")
NOWHERE = "http://127.0.0.1:9"


@pytest.fixture
def hook():
    with receiver() as server:
        yield server


def forwarder(source="application", filters=(), **urls):
    outputs = [{**output("http", url=url), "name": name} for name, url in urls.items()]
    pipeline = {
        "name": "all",
        "inputRefs": [source],
        "outputRefs": list(urls),
        "filterRefs": [one["name"] for one in filters],
    }
    return {"outputs": outputs, "filters": list(filters), "pipelines": [pipeline]}


def restart(node, **settings):
    node.stop()
    node.configure(**settings)
    node.start()


def test_what_was_buffered_for_elasticsearch_goes_through_the_new_forwarder(tmp_path, hook):
    quiet = {"name": "quiet", "type": "drop", "drop": [{"test": [{"field": ".level", "matches": "debug"}]}]}
    with LogNode(tmp_path) as node, store.outage():
        node.append(pod_log(), fresh("buffered", "DEBUG noise"))
        node.start()
        node.wait(lambda: any(b"noise" in file.read_bytes() for file in tmp_path.glob("state/v1/buffer/*.log")), "it")
        node.append(pod_log(), fresh("later"))
        restart(node, es_host=None, forwarder=forwarder(filters=[quiet], new=f"{hook.url}/new"))
        status = node.wait_for_status(lambda status: status["stranded_bytes"] and status["delivered"] == 2)
        assert sorted(hook.messages("/new")) == ["buffered", "later"]
    kept = b"".join(file.read_bytes() for file in tmp_path.glob("state/v1/buffer/*.log"))
    assert (len(kept), kept.count(b"\n"), b"fluentd" in kept) == (status["stranded_bytes"], 1, True), (
        "no input takes it"
    )


def test_a_dead_output_delays_no_other_and_its_successor_gets_its_records_once(tmp_path, hook):
    with Node(tmp_path, forwarder=forwarder(dead=NOWHERE, alive=f"{hook.url}/alive")) as node:
        node.append(pod_log(), fresh("one"))
        node.start()
        node.wait_for_status(lambda it: it["outputs"]["dead"]["failing"] and it["outputs"]["alive"]["delivered"])
        restart(node, forwarder=forwarder(renamed=f"{hook.url}/renamed", alive=f"{hook.url}/alive"))
        node.wait_for_status(lambda status: status["outputs"].get("renamed", {}).get("delivered"))
    assert (hook.messages("/renamed"), hook.messages("/alive")) == (["one"], ["one"])


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["AtLeastOnce", "AtMostOnce"])
def test_a_full_buffer_falls_behind_or_drops_as_the_delivery_mode_says(tmp_path, hook, mode):
    spec = forwarder(dead=NOWHERE, alive=f"{hook.url}/alive")
    spec["outputs"][0]["http"]["tuning"] = {"deliveryMode": mode}
    with Node(tmp_path, forwarder=spec, buffer_limit_mib=16) as node:
        node.append(pod_log(), fresh(*["x" * 10_000] * 2000))
        node.start()
        status = node.wait_for_status(lambda status: status["outputs"]["alive"]["delivered"] == 2000)
        dead = status["outputs"]["dead"]
        assert 8 * 2**20 <= dead["buffered_bytes"] < 9 * 2**20
        assert (status["paused"], bool(dead["lost"])) == (None, mode == "AtMostOnce")
        restart(node, forwarder=forwarder(dead=f"{hook.url}/back", alive=f"{hook.url}/alive"))
        node.wait(
            lambda: len(hook.messages("/back")) + dead["lost"] == 2000 == len(hook.messages("/alive")), "the rest"
        )
