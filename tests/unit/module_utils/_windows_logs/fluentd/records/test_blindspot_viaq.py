import json

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import Store
from support import forwarding
from support.forwarding import node_line, pod_line, send, spec_with

DAY = 86_400 * 10**9
ASPNET = [
    ("info: Shop.Orders.OrderController[0]", "info"),
    ("      Order 17 received", "info"),
    ("warn: Shop.Orders.Stock[0]", "warn"),
    ("fail: Shop.Orders.Payment[1]", "error"),
    ("      Payment was refused, see INFO", "error"),
    ("         at Shop.Orders.Payment.Charge() in C:\\src\\Payment.cs:line 52", "error"),
    ("crit: Microsoft.AspNetCore.Hosting.Diagnostics[6]", "critical"),
    ("another writer's line", "unknown"),
    ("      and its indented one", "unknown"),
]
MONITORED = "<Source>ETW</Source><Time>2026-02-02T14:14:03.000Z</Time><Provider>" + "x" * 300 + "</Provider>"
FORMS = [
    ("W0202 14:14:03", "warn"),
    ('{"level": "Error"}', "error"),
    ("level=info msg=ERROR", "info"),
    ("[FATAL] x", "critical"),
    ("TERROR", "error"),  # as on Linux
    ("2027-01-02T10:00:00.000Z\terror\tbilling\tthe DEBUG share", "error"),
    (f"2027-01-02 10:00:01.000 {'tag=0123456789abcdef ' * 20}ERROR not stored", "error"),
    ("2027-01-02 10:00:01,862 severe no disk", "error"),
    ("a notice, then an Error", "notice"),
    ("INFO Setting the log level: debug", "info"),
    ("an error in the text level=warning", "warn"),
    ("more information", "unknown"),
    ("Unhandled exception. System.IO.IOException: the debug share", "error"),
    (f'{{"@t":"x","@mt":"{{Order}} {"and " * 60}DEBUG","@l":"Error"}}', "error"),
    ('{"@t":"x","@mt":"no error"}', "info"),
    ('{"child":{"level":"debug"},"msg":"\\"level\\":\\"info\\"","level":50}', "error"),
    ("Wait", "unknown"),
    ("\x1b[40m\x1b[1m\x1b[33mwarn\x1b[39m\x1b[22m\x1b[49m: Shop.Stock[0]", "warn"),
    ("2026-02-02 14:14:03 dbug: Shop.Stock[12] low", "debug"),
    ('{"EventId":0,"LogLevel":"Information","Message":"ERROR"}', "info"),
    ("[14:14:03 WRN] Stock is low", "warn"),
    ('{"@t":"2026-02-02T14:14:03Z","@l":"Fatal"}', "critical"),
    ("2026-02-02 14:14:03.1|Error|Shop|refused", "error"),
    ("[2026-02-02T14:14:03.000Z][LOGMONITOR] WARNING: no such folder", "warn"),
    (f"{MONITORED}<Level>Verbose</Level>", "debug"),
    ('{"Source": "EventLog","LogEntry": {"Channel": "System","Level": "Critical"}}', "critical"),
]


def stored(entries, layout="aliases", ip=None):
    pods = {"known": {"namespace_id": "ns-uid"}}
    result = send(Store("store", layout=layout, product="opensearch").routing, entries, pods, ip=ip)["elasticsearch"]
    lines = [json.loads(line) for request in result["requests"] for line in request["body"].split("\n")[:-1]]
    return [{**record, "index": action["create"]["_index"]} for action, record in zip(lines[::2], lines[1::2])]


def test_routing():
    pods = [("shop", "known"), ("shop", "new"), ("default", "a"), ("kube-system", "a"), ("openshifty", "known")]
    entries = [*(pod_line("", *pod, time=DAY) for pod in pods), node_line(time=DAY)]
    assert [it["index"][0] for it in stored(entries)] == list("aaiiai")
    names = ["project.shop.ns-uid", ".orphaned", ".operations", ".operations", "project.openshifty.ns-uid"]
    assert [it["index"] for it in stored(entries, "daily")] == [f"{it}.1970.01.02" for it in [*names, ".operations"]]


@pytest.mark.parametrize("cases", [ASPNET, FORMS])
def test_levels(cases):
    assert [(it["message"], it["level"]) for it in stored([pod_line(text) for text, _ in cases])] == cases


def test_the_daily_layout_has_syslogs_levels():
    levels = [it["level"] for it in stored([pod_line(text) for text, _ in FORMS[:4]], "daily")]
    assert levels == ["warning", "err", "info", "crit"]


def test_any_character_stays_text():
    texts = [f"a{chr(code)}b" for code in (*range(160), 0x2028, 0x1F600)]
    assert [it["message"] for it in stored([node_line(text) for text in texts])] == texts


def test_a_huge_line_becomes_several_records():
    pieces = stored([node_line("é" * 1_000_001)])
    assert [len(it["message"]) for it in pieces] == [1_000_000, 1]
    assert pieces[0]["viaq_msg_id"] != pieces[1]["viaq_msg_id"]


def test_an_ipv6_address_stays_out_of_the_ipv4_field():
    collector = stored([node_line()], ip="2001:db8::1")[0]["pipeline_metadata"]["collector"]
    assert (collector["ipaddr6"], collector.get("ipaddr4")) == ("2001:db8::1", None)


def test_the_record_of_logging_6():
    known = {"labels": {"a.b/c": "%s"}, "annotations": {"a.b/c": "100%\0"}, "container_id": "containerd://c0ffee"}
    (record,) = forwarding.records(spec_with(), [pod_line("%d", time=DAY + 5, id="id")], {"web": known})
    assert record["openshift"].pop("sequence") > DAY
    assert record == {
        **dict.fromkeys(("@timestamp", "timestamp"), "1970-01-02T00:00:00.000000005Z"),
        "message": "%d",
        "level": "default",
        "hostname": "win-a",
        "viaq_msg_id": "id",
        "log_type": "application",
        "log_source": "container",
        "openshift": {"cluster_id": "c1"},
        "kubernetes": {
            **known,
            "labels": {"a_b_c": "%s"},
            "namespace_name": "shop",
            "pod_name": "web",
            "pod_id": "uid-1",
            "container_name": "app",
            "container_iostream": "stdout",
            "host": "win-a",
        },
    }
