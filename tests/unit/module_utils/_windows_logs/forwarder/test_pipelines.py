"""Inputs and filters, from the spec to the records that are sent."""

import pytest
import yaml

from support import reference
from support.forwarding import HOOK, bodies, node_line, pod_line, records, routing, send, spec_with, translated

TRACES = {"type": "detectMultilineException"}
DOTNET = [
    "Unhandled exception. System.InvalidOperationException: no card",
    " ---> System.IO.IOException: gone",
    "   at Shop.Payment.Charge() in C:\\src\\Payment.cs:line 52",
    "   --- End of inner exception stack trace ---",
    "--- End of stack trace from previous location ---",
    "   at Shop.Program.Main()",
]
JAVA = ["java.lang.NullPointerException", "\tat a.B.c(B.java:1)", "Caused by: java.io.IOError: x", "\t... 3 more"]
PYTHON = ["Traceback (most recent call last):", '  File "a.py", line 1', "KeyError: 1"]
GO = ["panic: boom", "", "goroutine 1 [running]:", "main.main()", "\t/a.go:1 +0x1"]


def drop(*conditions):
    return {"type": "drop", "drop": [{"test": list(conditions)}]}


def places(spec, *pods):
    found = records(spec, [*(pod_line("", *place.split("/")) for place in pods), node_line()])
    return [record.get("kubernetes", {}).get("namespace_name", "node") for record in found]


def test_the_reserved_inputs():
    pods = ("shop/a", "default/a", "kubeflow/a", "openshift-dns/a", "openshift-logging/a/gateway")
    assert places(spec_with(refs=["application"]), *pods) == ["shop"]
    assert places(spec_with(refs=["infrastructure"]), *pods) == ["default", "kubeflow", "openshift-dns", "node"]


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ({"matchLabels": {"a.b/c": "d"}}, ["one"]),
        ({"matchExpressions": [{"key": "a.b/c", "operator": "NotIn", "values": ["d"]}]}, ["two", "none"]),
        ({"matchExpressions": [{"key": "a.b/c", "operator": "Exists"}]}, ["one", "two"]),
        ({"matchExpressions": [{"key": "a.b/c", "operator": "DoesNotExist"}]}, ["none"]),
    ],
)
def test_selectors(selector, expected):
    spec = spec_with(inputs=[{"name": "own", "type": "application", "application": {"selector": selector}}])
    pods = {"one": {"labels": {"a.b/c": "d"}}, "two": {"labels": {"a.b/c": "e"}}}
    found = records(spec, [pod_line(name, name=name) for name in ("one", "two", "none")], pods)
    assert [record["message"] for record in found] == expected


def test_a_line_whose_labels_decide_waits_for_the_api_or_is_set_aside():
    own = routing(spec_with(filters=[drop({"field": ".kubernetes.labels.logs", "matches": "off"})]))
    entries = [pod_line(name=name) for name in ("later", "deleted", "web")]
    result = send(own, entries, {"later": "unknown", "deleted": "gone"})["out"]
    assert (result["waits"], result["rejected"], result["delivered"]) == (1, 1, 1)
    assert send(routing(spec_with()), entries, {"later": "unknown", "deleted": "gone"})["out"]["delivered"] == 3


def test_drop_sees_parsed_and_pruned_fields_and_only_earlier_labels():
    filters = [
        {"type": "prune", "prune": {"in": [".structured.secret", ".hostname"]}},
        drop({"field": ".structured.secret", "matches": "^1$"}, {"field": ".hostname", "matches": "win"}),
        drop({"field": ".openshift.labels.site", "matches": "."}),
        *({"type": "openshiftLabels", "openshiftLabels": labels} for labels in ({"site": "a"}, {"zone": "b"})),
        {"type": "parse"},
    ]
    texts = ('{"secret": 1}', '{"secret": 2, "a": "b"}', "{broken", "12", '{"half": "\\udc00"}')
    kept, *plain = records(spec_with(filters=filters), [pod_line(text) for text in texts])
    assert (kept["structured"], kept["openshift"]["labels"]) == ({"a": "b"}, {"zone": "b"})
    assert not {"message", "hostname"} & set(kept)
    assert [record["message"] for record in plain] == list(texts[2:])


def test_prune_keeps_only_what_is_listed_and_then_removes():
    keep = [".log_type", ".log_source", ".message", ".kubernetes.labels", '."@timestamp"']
    prune = {"type": "prune", "prune": {"notIn": keep, "in": ['.kubernetes.labels."a.b/c"']}}
    (record,) = records(spec_with(filters=[prune]), [pod_line()], {"web": {"labels": {"a.b/c": "1", "d": "2"}}})
    assert set(record) == {"log_type", "log_source", "message", "kubernetes", "@timestamp"}
    assert record["kubernetes"] == {"labels": {"d": "2"}}


@pytest.mark.parametrize("trace", [DOTNET, JAVA, PYTHON, GO])
def test_a_stack_trace_is_one_record_even_between_another_pods_lines(trace):
    lines = ["before", *trace, "after", *trace]
    entries = [entry for line in lines for entry in (pod_line(line), pod_line("   at other", name="other"))]
    found = [record["message"] for record in records(spec_with(filters=[TRACES]), entries)]
    assert [text for text in found if text != "   at other"] == ["before", "\n".join(trace), "after", "\n".join(trace)]
    assert found.count("   at other") == len(lines)


def test_each_pipeline_sends_its_own_copy():
    spec = spec_with(filters=[TRACES])
    spec["pipelines"].append({"name": "plain", "inputRefs": ["application"], "outputRefs": ["out"]})
    found = [record["message"] for record in records(spec, [pod_line(line) for line in JAVA])]
    assert found == [*JAVA, "\n".join(JAVA)]


@pytest.mark.parametrize(
    "odd",
    [
        {"type": "redact"},
        drop({"field": ".message", "matches": "[a-z&&[^b]]"}),
        drop({"field": ".message", "matches": "(?x) a"}),
        drop({"field": ".message", "matches": "a", "unless": "b"}),
        {"type": "prune", "prune": {"notin": [".message"]}},
        {"type": "prune", "prune": {"in": [".message"]}},
    ],
)
def test_a_filter_that_cannot_be_honoured_takes_its_pipeline_out(odd):
    spec = spec_with(filters=[odd])
    spec["pipelines"].append({"name": "nodes", "inputRefs": ["infrastructure"], "outputRefs": [HOOK["name"]]})
    found, (warning,) = translated(spec)
    assert [route.name for route in found.routes] == ["nodes"]
    assert "pipelines[all] is left out, because forwarder.filters[filter0]" in warning


def test_the_sample_with_filters():
    found, warnings = translated(yaml.safe_load(reference("logging/forwarder-filters.yaml").read_text())["spec"])
    labels = {"app.kubernetes.io/name": "shop", "example.com/owner": "x"}
    pods = {
        "web": {"labels": labels, "annotations": {"a": "b"}, "namespace_labels": {"a": "b"}},
        "batch": {"labels": {"app.kubernetes.io/component": "batch"}},
        "off": {"labels": {"example.com/logs": "off"}},
        "alike": {"labels": {"example_com_logs": "off"}},
    }
    taken = ["shop-1/web", "billing/web/web-1", "openshift-ingress/a", "shop-1/alike"]
    left = ["shop/web", "shop-test/web", "billing/web/db", "shop-1/web/istio-proxy", "shop-1/batch", "shop-1/off"]
    entries = [pod_line(place, *place.split("/")) for place in taken + left]
    entries += [
        pod_line("DEBUG a", "shop-1"),
        pod_line("DEBUG b", "billing", "web", "web"),
        node_line("DEBUG"),
        node_line(),
    ]
    streams = [body["streams"][0] for body in bodies(send(found, entries, pods)["store"])]
    lines = {(record := yaml.safe_load(stream["values"][0][1]))["message"]: (stream, record) for stream in streams}
    assert (list(lines), warnings) == ([*taken, "DEBUG b", "hello"], [])
    stream, record = lines[taken[0]]
    assert (stream["stream"]["kubernetes_labels_app_kubernetes_io_name"], len(stream["stream"])) == ("shop", 11)
    assert (record["kubernetes"]["labels"], record["openshift"]["labels"]) == (
        {"app_kubernetes_io_name": "shop"},
        {"site": "east"},
    )
    assert not {"annotations", "namespace_labels"} & set(record["kubernetes"])
    ingress = lines[taken[2]][0]["stream"]
    assert (ingress["log_type"], ingress["k8s_namespace_name"], len(ingress)) == (
        "infrastructure",
        "openshift-ingress",
        6,
    )
