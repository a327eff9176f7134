"""The files in format_1/ are what clusters hold. Every release must open them, so they are never made anew."""

import base64
import gzip
import json
from pathlib import Path

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware import baseline, record, report
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware.external_inspection import (
    Undo,
    give_back,
)
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware.history import History

KEY = "openshift-machine-api/worker-0"


def sample(name):
    return json.loads((Path(__file__).parent / "format_1" / f"{name}.json").read_text())


def test_a_baseline_of_format_1_is_found_opened_and_compared_with():
    item, hardware = sample("baseline"), sample("host")["status"]["hardware"]
    assert item["metadata"]["name"] == baseline.shard_of(KEY)
    history = History.resume(baseline.decode(item)[KEY], "uid-of-worker-0")
    (event,) = history.events
    assert event == ("live", ("memory", "modified", "memory", "128 GiB", "64 GiB"), 1767323045)

    original = Undo.of(sample("host")).status
    history.observe_record(record.read(hardware), None, Undo.of(sample("host")).written, 2)
    history.observe_record(record.read(original), None, (), 3)
    history.observe_live(report.read(sample("report")), 4)
    assert history.events == [event]
    original["storage"][0]["serialNumber"] = "NEW"
    history.observe_record(record.read(original), None, (), 5)
    assert history.events[1].change[:2] == ("disk", "replaced")


def test_a_report_and_an_undo_note_of_format_1_open():
    assert report.read(sample("report")).unpack().nics[0].addresses == ("198.51.100.7",)
    host = sample("host")
    assert Undo.of(host).wrote(host["status"]["hardware"])
    assert give_back(host, Undo.of(host))["metadata"]["annotations"]["inspect.metal3.io"] is None


def test_what_a_later_release_adds_does_no_harm():
    entry = json.loads(baseline.decode(sample("baseline"))[KEY])
    entry["later"] = entry["baselines"]["live"]["gpus"] = entry["baselines"]["live"]["disks"][0]["bay"] = 1
    text = baseline.decode(baseline.patch({KEY: json.dumps(entry)}, "1"))[KEY]
    assert json.loads(History.resume(text, entry["uid"]).text())["later"] == 1


def packed(text):
    return {"hosts.json.gz": base64.b64encode(gzip.compress(text.encode())).decode()}


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        ({"data": {"format": "2"}}, "newer_format"),
        ({"data": {"format": "x"}}, "damaged"),
        ({"data": None, "binaryData": None}, "damaged"),
        ({"binaryData": None}, "damaged"),
        ({"binaryData": {"hosts.json.gz": sample("baseline")["binaryData"]["hosts.json.gz"][:200]}}, "damaged"),
        ({"binaryData": packed("[]")}, "damaged"),
        ({"binaryData": packed('{"a/b": {"uid": 1}}')}, "damaged"),
        ({"binaryData": packed('{"a/b": 1}')}, "damaged"),
    ],
)
def test_damage_is_told_from_a_new_baseline(damage, reason):
    assert baseline.decode({"metadata": {}}) == {}
    with pytest.raises(baseline.UnreadableError) as error:
        baseline.decode({**sample("baseline"), **damage})
    assert error.value.reason == reason
