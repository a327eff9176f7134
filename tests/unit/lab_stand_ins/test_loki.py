"""The stand-in for Loki gives the answers that were measured on the real one."""

import gzip
import json
import re

import pytest

from lab import loki
from lab.loki import logql
from lab.loki.stand_in import Loki
from support import REFERENCE_DATA, reference

FILE = "logging/loki-replies.json"
CASES = list(json.loads((REFERENCE_DATA / FILE).read_text())["cases"]) if REFERENCE_DATA.is_dir() else ["none"]
# The stand-in neither shards a busy stream nor has ingesters, and 100 MiB would take long.
NOT_IMITATED = ("duplicate-busy-stream", "no-ingester", "body-size")
PROFILES = {"small": loki.LIMITS, "no-time-shards": {"time_shards": False}, "schema-v12": {"metadata": False}}
# What a client may go by.
PHRASES = re.compile(
    r"max entry size '\d+'|timestamp too (?:old|new)|label names; limit|label value too long|too far behind"
    r"|couldn't parse labels|at least one (?:valid|label)|ingestion rate limit|Per stream rate limit"
    r"|active stream limit"
    r"|too many structured|is disallowed|no org id|parse error(?! ?: unexpected)|oldest acceptable timestamp is: [\d-]+"
)


def pushed(streams, now):
    def values(entry):
        for number in range(entry.get("count", 1)):
            line, fill = entry["line"].replace("{i}", str(number)), entry.get("pad_with", "x")
            line += fill * ((entry.get("pad_to", 0) - len(line)) // len(fill.encode()))
            time = now + round(entry["at"] * 10**9) + number * entry.get("step_ns", 1000)
            yield [str(time), line, *([entry["metadata"]] if "metadata" in entry else [])]

    def label(value, copy):
        return value["char"] * value["times"] if isinstance(value, dict) else value.replace("{n}", str(copy))

    return [
        {
            "stream": {name: label(value, copy) for name, value in stream["labels"].items()},
            "values": [value for entry in stream["entries"] for value in values(entry)],
        }
        for stream in streams
        for copy in range(stream.get("copies", 1))
    ]


def request(step, now):
    if "query" in step:
        times = {"start": now + step["from"] * 10**9, "end": now + step["to"] * 10**9}
        return (
            "GET",
            "/loki/api/v1/query_range",
            {"query": step["query"], "limit": step.get("limit", 5000), **times},
            b"",
        )
    if "otlp" in step:
        return "POST", "/otlp/v1/logs", {}, json.dumps(step["otlp"]).replace("{now}", str(now)).encode()
    text = json.dumps({"streams": pushed(step["push"], now)}) if "push" in step else step["push_raw"]
    return step.get("method", "POST"), "/loki/api/v1/push", {}, text.replace("{now}", str(now)).encode()


@pytest.mark.parametrize("name", [name for name in CASES if name not in NOT_IMITATED])
def test_a_measured_case(name):
    case = json.loads(reference(FILE).read_text())["cases"][name]
    labels = loki.OTLP_LABELS + (loki.CONSOLE_LABELS if case.get("profile") == "console-labels" else [])
    store, start = Loki(labels, **PROFILES.get(case.get("profile"), {})), int(case["now"])
    now = start
    for step in case["steps"]:
        now = start + int(step["elapsed"] * 10**9) if "elapsed" in step else now
        if "flush" in step.get("event", ""):  # it never flushes, which is less kind
            break
        if "instant_query" in step:
            selector = re.search(r"\{.*\}", step["instant_query"])[0]
            assert len(list(logql.run(selector, store.tenants["t"].streams))) == step["value"]
        elif {"push", "push_raw", "otlp", "query"} & set(step) and not step.get("query", "").startswith("sum"):
            method, path, parameters, body = request(step, start)
            headers = {"Content-Type": "application/json", "X-Scope-OrgID": "t", **step.get("headers", {})}
            body = gzip.compress(body) if headers.get("Content-Encoding") == "gzip" else body
            status, text = store.answer(method, path, parameters, headers, body, now)
            reply = step.get("reply", {"status": 200})
            assert status == reply["status"], step
            assert set(PHRASES.findall(reply.get("body", ""))) <= set(PHRASES.findall(text)), step
            if "lines" in step:
                assert sum(len(stream["values"]) for stream in json.loads(text)["data"]["result"]) == step["lines"], (
                    step
                )
