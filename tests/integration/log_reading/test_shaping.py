"""The manual's examples of masks, record_transformer, audit logs and IIS, through fluentd or its stand-in."""

import base64
import json
import re

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._kube.compare import covers
from support import docs, events
from support.forwarding import output, spec_with
from support.log_node import Node, cri, fresh, pod_log
from support.receiver import receiver

MASKS, IIS, AUDIT = (f"2-tasks/{name}-logs.md" for name in ("mask", "iis", "audit"))
KUBELET_LOG = "log/kubelet/kubelet.log"


@pytest.fixture
def hook():
    with receiver() as server:
        yield server


def settings_in(text):
    return {name.removeprefix("windows_logging_"): value for name, value in yaml.safe_load(text).items()}


def node_for(folder, hook, filters=(), **settings):
    return Node(folder, forwarder=spec_with(output("http", url=f"{hook.url}/in"), filters=filters), **settings)


def records(node, hook, count, path="/in"):
    """Without the record of fluentd's start."""

    def arrived():
        sent = (one for to, _, body in list(hook.requests) if to == path for one in json.loads(body))
        return [one for one in sent if "started with the configuration" not in one.get("message", "")]

    node.wait(lambda: len(arrived()) >= count, f"{count} records")
    return sorted(arrived(), key=lambda one: one["openshift"]["sequence"])


def on_disk(node):
    """With what its JSON files hold in Base64."""
    text = b"".join(file.read_bytes() for file in (node.folder / "state").rglob("*") if file.is_file())
    return text + b"".join(map(base64.b64decode, re.findall(rb'"message":"([\w+/]{4,}=*)"[,}]', text)))


def test_the_manuals_masks(tmp_path, hook):
    (_, settings), (_, printed), (_, expected) = docs.blocks(MASKS, "Mask secrets")
    with node_for(tmp_path, hook, **settings_in(settings)) as node:
        node.append(pod_log(), fresh(*printed.splitlines()))
        node.start()
        assert [one["message"] for one in records(node, hook, 3)] == expected.splitlines()


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_split_line_is_masked_whole_and_its_start_stays_off_the_disk_also_over_a_restart(tmp_path, hook, end):
    with node_for(tmp_path, hook, [{"type": "parse"}], masks=["cards", "passwords"]) as node:
        node.append(pod_log(), cri('stdout P {"card":"4111 1111 ', "stderr F seen"))
        node.append(KUBELET_LOG, "I0102 09:00:00.000001 1 a.go:1] seen\nI0102 09:00:00.000002 1 a.go:1] pwd=hunter2\n")
        node.start()
        journals = [tmp_path / f"state/v1/positions/{name}.journal" for name in ("pods", "kubelet")]
        node.wait(lambda: all(b'"held"' in file.read_bytes() for file in journals), "both to be held")
        getattr(node, end)()
        assert re.findall(rb"4111 1111|hunter2", on_disk(node)) == []

        node.append(pod_log(), cri('stdout F 1111 1111"}'))
        node.start()
        node.wait(lambda: b"structured" in b"".join(body for *_, body in hook.requests), "the line")
        node.wait(lambda: b"pwd=***" in b"".join(body for *_, body in hook.requests), "the kubelet's line")
    assert [one["structured"] for one in records_of(hook) if "structured" in one] == [{"card": "**** **** **** 1111"}]


def records_of(hook):
    return [one for *_, body in hook.requests for one in json.loads(body)]


def test_records_pass_record_transformer_after_the_masks_and_before_the_filters(tmp_path, hook):
    entries = settings_in(docs.example(MASKS, "Add and remove fields"))["record_transformer"]
    own = {"copy": '${record["message"]}${record["file"]}', "text": "#{1 + 1} it's \\ ü", "brackets": "[${hostname}]"}
    entries += [{"record": own, "sources": ["pods", "kubelet"]}]
    drop = {"type": "drop", "drop": [{"test": [{"field": ".copy", "matches": "^noise"}]}]}
    with node_for(tmp_path, hook, [drop], masks=["cards"], record_transformer=entries) as node:
        node.append(pod_log(), fresh("noise", "é 4111111111111111"))
        node.append(KUBELET_LOG, "up\n")
        node.start()
        found = {one["log_source"]: one for one in records(node, hook, 2)}
    name = node.hostname
    assert covers(found["container"], {**own, "copy": "é ************1111", "brackets": f"[{name}]"})
    assert covers(found["container"], {"site": "frankfurt", "origin": f"container on {name}"})
    journal = {"t": {"SYSTEMD_UNIT": "kubelet.service"}, "u": {"SYSLOG_IDENTIFIER": "kubelet"}}
    assert (found["node"]["systemd"], found["node"]["copy"], "file" in found["node"]) == (journal, "up", False)
    assert "placeholder" not in node.output()


def test_the_kubelets_names_come_from_the_plugins_section(tmp_path, hook):
    with node_for(tmp_path, hook) as node:
        configuration = node.config / "fluentd.conf"
        configuration.write_text(configuration.read_text().replace("'kubelet.service'", "'changed.service'"))
        node.append(KUBELET_LOG, "up\n")
        node.start()
        assert records(node, hook, 1)[0]["systemd"]["t"] == {"SYSTEMD_UNIT": "changed.service"}


def test_the_manuals_iis_log_with_a_new_header_and_a_restart(tmp_path, hook):
    (_, settings), (_, written), (_, expected) = docs.blocks(IIS, "Follow IIS")
    (entry,) = settings_in(settings)["extra_files"]
    entry["path"] = entry["path"].replace("\\", "/").replace("C:", str(tmp_path))
    log = "inetpub/logs/LogFiles/W3SVC1/u_ex270102.log"
    with node_for(tmp_path, hook, extra_files=[entry, f"{tmp_path}/inetpub"], masks=["passwords"]) as node:
        node.append(log, (written + "#Fields: time date sc-status cs-uri-query\n").replace("\n", "\r\n"))
        node.start()
        assert covers(records(node, hook, 1)[0], json.loads(expected))
        assert node.wait_for_status(lambda status: status["unmatched"])["unmatched"] == [f"{tmp_path}/inetpub"]
        node.stop()
        node.append(log, "10:00:07 2027-01-02 404 a=1&pwd=hunter2\r\nhalf a line\r\n")
        node.start()
        _, later, odd = records(node, hook, 3)
    assert (later["timestamp"][:19], later["level"]) == ("2027-01-02T10:00:07", "warn")
    assert later["w3c"] == {"sc_status": "404", "cs_uri_query": "a=1&pwd=***"}
    assert (odd["message"], "w3c" in odd) == ("half a line", False)


def test_json_lines_and_a_japanese_code_page(tmp_path, hook):
    lines = [
        '{"@t":"2027-01-02T11:00:00.5+01:00","@l":"Warning","Order":{"Id":7}}',
        '{"time":1798884000250,"level":50}',
        "[1]",
    ]
    files = [
        {"path": f"{tmp_path}/app.json", "format": "json"},
        {"path": f"{tmp_path}/jp.txt", "encoding": "Shift_JIS"},
    ]
    with node_for(tmp_path, hook, extra_files=files) as node:
        node.append("app.json", "\n".join([*lines, ""]))
        node.append("jp.txt", "手順① ㈱見本商事\r\n".encode("cp932"))
        node.start()
        found = {one["message"]: one for one in records(node, hook, 4)}
    assert found.keys() == {*lines, "手順① ㈱見本商事"}
    times = [(found[line]["timestamp"][:23], found[line]["level"]) for line in lines[:2]]
    assert times == [("2027-01-02T10:00:00.500", "warn"), ("2027-01-02T10:00:00.250", "error")]
    assert (found[lines[0]]["structured"]["Order"], "structured" in found["[1]"]) == ({"Id": 7}, False)


def test_a_failed_logon_goes_only_where_the_audit_pipeline_leads(tmp_path, hook):
    (_, spec), (_, settings), (_, expected) = docs.blocks(AUDIT, "Send failed logons to a SIEM")
    spec, usual = (
        yaml.safe_load(spec.replace("https://siem.example.com", hook.url)),
        spec_with(output("http", url=f"{hook.url}/in")),
    )
    spec = {key: [*spec[key], *usual[key]] for key in spec}
    with Node(
        tmp_path, forwarder=spec, event_channels=settings_in(settings)["event_channels"], masks=["passwords"]
    ) as node:
        events.give(node, events.FAILED_LOGON, events.event("", {"Password": "hunter2"}))
        node.start()
        (audit,), (other,) = records(node, hook, 1, "/windows"), records(node, hook, 1)
    assert covers(audit, json.loads(expected))
    assert (other["log_type"], other["message"], other["windows_event"]["data"]) == (
        "infrastructure",
        "***",
        {"Password": "***"},
    )
