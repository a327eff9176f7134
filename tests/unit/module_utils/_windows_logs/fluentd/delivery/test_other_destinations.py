import json
import uuid

import pytest
from google.protobuf import json_format
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from support.forwarding import NOW, bodies, node_line, output, play, pod_line, routing, send, spec_with

SECRETS = {"splunk": {"hec": "hush"}}
TOKEN = {"token": {"secretName": "splunk", "key": "hec"}}
MOMENT = 1770059643_500_000_000


def sent(kind, entries, filters=(), **fields):
    own = routing(spec_with(output(kind, **fields), filters=filters), SECRETS)
    return send(own, entries, {"web": {"labels": {"a.b/c": "d"}}})["out"]


def test_otlp_is_what_the_protocols_own_parser_reads():
    filters = [{"type": "parse"}, {"type": "openshiftLabels", "openshiftLabels": {"site": "east"}}]
    result = sent("otlp", [pod_line('{"level": "error"}'), node_line()], filters)
    pod, node = (
        json_format.Parse(one["body"], ExportLogsServiceRequest()).resource_logs[0] for one in result["requests"]
    )
    resource = {one.key: one.value.string_value for one in pod.resource.attributes}
    expected = {"k8s.pod.name": "web", "kubernetes.namespace_name": "shop", "openshift.log.type": "application"}
    expected |= {"k8s.pod.label.a_b_c": "d", "openshift.label.site": "east", "openshift.cluster.uid": "c1"}
    assert expected.items() <= resource.items()
    (record,) = pod.scope_logs[0].log_records
    assert (record.time_unix_nano, record.severity_text, record.body.string_value) == (
        NOW,
        "error",
        '{"level":"error"}',
    )
    assert {one.key: one.value.string_value for one in record.attributes} == {
        "log.iostream": "stdout",
        "level": "error",
    }
    assert ("service.name", "kubelet.service") in [
        (one.key, one.value.string_value) for one in node.resource.attributes
    ]


def test_http_as_lines():
    (request,) = sent("http", [pod_line("a"), pod_line("b")], format="ndjson", method="PUT")["requests"]
    assert [json.loads(line)["message"] for line in request["body"].splitlines()] == ["a", "b"]
    assert (request["method"], request["headers"]) == ("PUT", {"Content-Type": "application/x-ndjson"})


def test_splunk():
    fields = {"index": '{.log_type||"main"}', "indexedFields": ['.kubernetes.labels."a.b/c"'], "authentication": TOKEN}
    result = sent("splunk", [pod_line(time=MOMENT)], **fields)
    (event,) = bodies(result)
    assert (result["requests"][0]["path"], event.pop("event")["message"]) == ("/services/collector/event", "hello")
    assert event == {
        "host": "win-a",
        "source": "shop_web_app",
        "index": "application",
        "sourcetype": "_json",
        "time": 1770059643.5,
        "fields": {"kubernetes_labels_a_b_c": "d"},
    }
    (event,) = bodies(sent("splunk", [node_line()], payloadKey=".message", authentication=TOKEN))
    assert (event["event"], event["source"], event["sourcetype"]) == (
        {"message": "hello"},
        "kubelet",
        "generic_single_line",
    )


def test_syslog():
    def text(entry, **fields):
        return sent("syslog", [entry], url="tcp://relay:514", payloadKey="{.message}", **fields)["requests"][0]["body"]

    pod, start = pod_line("ERROR a\nb", time=MOMENT), "2026-02-02T19:14:03.500000Z win-a"
    assert text(pod, rfc="RFC5424") == f"<11>1 {start} shop_web_app uid-1 container - ERROR a#012b\n"
    assert text(node_line(time=MOMENT), rfc="RFC3164") == "<14>Feb  2 19:14:03 win-a kubelet[4]: hello\n"
    own = {
        "facility": "local0",
        "severity": "Critical",
        "appName": '{.none||"my app"}',
        "enrichment": "KubernetesMinimal",
    }
    assert text(pod, **own).startswith(
        f"<130>1 {start} my_app uid-1 container - namespace_name=shop, container_name=app"
    )


def test_syslog_escapes_whatever_could_end_a_message():
    result = sent("syslog", [pod_line("a\0b\rc\nd é")], url="tcp://relay:514", payloadKey="{.message}")
    assert result["requests"][0]["body"].endswith(" - a#000b#015c#012d é\n")


def answered(kind, *answers, seconds=1, **fields):
    own = routing(spec_with(output(kind, **fields)), SECRETS)
    return play(own, f"rig.write('web', 'a', 'b', 'c'); rig.run({seconds})", answers=answers)["out"]


def test_what_an_otlp_receiver_discards_is_lost_and_not_sent_again():
    result = answered(
        "otlp", (200, {"partialSuccess": {"rejectedLogRecords": "2", "errorMessage": "quota"}}), seconds=20
    )
    assert (result["delivered"], result["lost"], len(result["requests"])) == (1, 2, 1)
    assert "quota" in result["last_loss"]


def test_splunk_gets_no_second_copy_of_what_it_has_kept():
    result = answered("splunk", (400, {"code": 6, "invalid-event-number": 1}), authentication=TOKEN)
    assert [request["body"].count('"event"') for request in result["requests"]] == [3, 1]
    assert (result["delivered"], [json.loads(one["record"])["message"] for one in result["aside"]]) == (2, ["b"])


@pytest.mark.parametrize("code", [7, 10, 11])
def test_splunks_own_trouble_blames_no_event(code):
    result = answered(
        "splunk", *[(400, {"code": code, "invalid-event-number": 1})] * 9, seconds=9, authentication=TOKEN
    )
    assert (result["waiting"], result["failing"]) == (3, True)


def test_with_indexer_acknowledgement_an_event_is_delivered_once_it_is_acknowledged():
    answers = (200, {"code": 0, "ackId": 0}), (200, {"acks": {"0": False}}), (200, {"acks": {"0": True}})
    result = answered("splunk", *answers, authentication=TOKEN)
    assert [request["path"].rpartition("/")[2] for request in result["requests"]] == ["event", "ack", "ack"]
    (channel,) = {request["headers"]["X-Splunk-Request-Channel"] for request in result["requests"]}
    assert (str(uuid.UUID(channel)), result["delivered"]) == (channel, 3)
