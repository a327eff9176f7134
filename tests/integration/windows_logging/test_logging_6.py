"""One story, in order: a cluster with a LokiStack, and an admin who gives nothing but an inventory."""

import base64
import json
import os
import shutil

import pytest

from lab import logging as store
from lab import loki, windows
from lab.api import manifest
from lab.pki import Authority
from lab.world import wait_for
from support import playbooks, releases
from support.log_node import fresh
from support.playbooks import api_writes, broken, dump
from support.windows import as_holder_of, home, login_of, remote_tasks, scrape, token_of

pytestmark = pytest.mark.lab("windows", "logging", "loki")
SEARCH = {
    "name": "search",
    "type": "elasticsearch",
    "elasticsearch": {
        "url": f"https://{store.ADDRESS}:{store.PORT}",
        "index": "app-write",
        "version": 8,
        "authentication": {key: {"secretName": "search", "key": key} for key in ("username", "password")},
    },
    "tls": {"insecureSkipVerify": True},
}
QUIET = {
    "name": "quiet",
    "type": "drop",
    "drop": [{"test": [{"field": '.kubernetes.labels."a/logs"', "matches": "off"}]}],
}
SPEC = {
    **loki.SPEC,
    "outputs": [loki.OUTPUT, SEARCH],
    "filters": [QUIET],
    "pipelines": [{**loki.SPEC["pipelines"][0], "filterRefs": ["quiet"], "outputRefs": ["store", "search"]}],
}


def login():
    return {"username": os.environ["LAB_STORE_USER"], "password": os.environ["LAB_STORE_PASSWORD"]}


def play(name, *arguments, **variables):
    return playbooks.play(name, "--limit=win-a", *arguments, blindspot_roles="windows_logging", **variables)


def verify(**options):
    return playbooks.verify("--limit=win-a", blindspot_roles="windows_logging", **options)


def write(pod, message):
    folder = f"{pod['metadata']['namespace']}_{pod['metadata']['name']}_{pod['metadata']['uid']}"
    windows.append("win-a", f"var/log/pods/{folder}/iis/0.log", fresh(message))


def request_token(account, seconds=3600):
    """With the token on the node's disk."""
    path = f"namespaces/openshift-windows-logging/serviceaccounts/{account}/token"
    return as_holder_of(token_of("win-a"), path, spec={"expirationSeconds": seconds})


@pytest.fixture(scope="module")
def readers(api):
    return {name: loki.reader(api, "default", name) for name in ("shop", "billing")}


@pytest.fixture(scope="module")
def pods(api, readers):
    spec = {"nodeName": "win-a", "containers": [{"name": "iis", "image": "iis"}]}
    yield {
        name: api.apply(manifest("Pod", name, "shop", labels={"a/logs": name}, spec=spec)) for name in ("web", "off")
    }
    for name in ("web", "off"):
        api.delete("Pod", name, "shop", gracePeriodSeconds=0)
    shutil.rmtree(windows.drive("win-a") / "var/log/pods", ignore_errors=True)


@pytest.fixture(scope="module", autouse=True)
def before(api, pods):
    loki.move_in(api)
    api.apply(loki.forwarder(SPEC), manifest("Secret", "search", loki.NAMESPACE, stringData=login()))
    yield dump()
    if home("win-a", "").exists():  # the slow tests run without the last one
        play("uninstall")
    api.delete("Secret", "search", loki.NAMESPACE)
    loki.move_out(api)


@pytest.mark.slow
def test_check_mode_stores_nothing_and_a_wrong_ca_is_refused_before_any_change(api, before, tmp_path):
    assert "writer-win-a" in play("install", "--check", "--diff")
    wrong = {"data": {"ca-bundle.crt": Authority("other", tmp_path).cert.read_text()}}
    api.patch("ConfigMap", "default-ingress-cert", "openshift-config-managed", wrong)
    try:
        assert "does not verify" in play("install", fails=True)
    finally:
        api.apply(loki.objects()[0])
    assert dump() == before


def test_a_pods_line_is_in_its_tab_for_the_readers_of_its_namespace_only(pods, readers):
    result = play("install", "-vvvv", "--diff")
    assert "windows_logging_outputs=store,search" in result
    assert [file.name for file in home("win-a", "windows_logging").glob("*/credentials/store-*")] == [
        "store-store.ca.crt"
    ]
    assert token_of("win-a")[-60:] not in result and login_of("windows-logging")[1] not in result
    writer = request_token("writer-win-a").json()["status"]["token"]
    write(pods["off"], "dropped")
    write(pods["web"], "fail: Shop.Payment[1] refused")
    (record,) = wait_for(lambda: loki.records(loki.pod_tab("web", "shop"), token=readers["shop"]), "the line")
    assert (record["level"], record["hostname"], record["kubernetes"]["labels"]) == (
        "error",
        "win-a",
        {"a_logs": "web"},
    )
    assert loki.records(loki.pod_tab("off", "shop"), token=readers["shop"]) == []
    for token in (readers["billing"], writer):
        assert loki.ask(loki.pod_tab("web", "shop"), token=token).status_code == 403
    assert loki.records('{kubernetes_namespace_name=~"billing|shop"}', token=readers["billing"]) == []


def test_the_nodes_token_allows_little_and_only_prometheus_reads_its_port():
    paths = ("namespaces/default", "namespaces/default/pods/none", "pods", "namespaces/default/secrets/none")
    assert [as_holder_of(token_of("win-a"), path).status_code for path in paths] == [200, 404, 403, 403]
    claims = json.loads(base64.urlsafe_b64decode(token_of("win-a").split(".")[1] + "=="))
    assert claims["exp"] - claims["iat"] == 30 * 86400
    assert "at most 30 days" in request_token("reader-win-a", 31 * 86400).json()["message"]
    assert request_token("default").status_code == 403
    writer = request_token("writer-win-a").json()["status"]["token"]
    assert as_holder_of(writer, "namespaces/default").status_code == 403
    logins = (None, ("prometheus", "a guess"), login_of("windows-logging"))
    assert [scrape("win-a", "windows-logging", login).status_code for login in logins] == [401, 401, 200]


def test_a_rerun_changes_nothing_and_acceptance_finds_its_line():
    with api_writes() as writes, remote_tasks("win-a") as tasks:
        assert play("install").changed == 0
    assert (writes, len(tasks)) == ([], 1)
    installed = dump()
    assert "a log line arrived in the store" in play("acceptance")
    assert dump() == installed


@pytest.mark.slow
def test_another_output_is_added_and_verify_follows_the_node_to_each(pods):
    result = play("install", "-vvvv", "--diff", windows_logging_outputs="all")
    assert login()["password"][:16] not in result
    with loki.outage(302):
        write(pods["web"], "tobothoutputs")
        wait_for(lambda: store.records("message:tobothoutputs"), "the line in Elasticsearch")
        hops = verify(fails=True)
    assert broken(hops) == [("win-a", "delivery")]
    assert [hop["detail"].split(":")[0] for hop in hops if hop["hop"] == "delivery"] == ["search", "store"]
    wait_for(lambda: loki.records('{log_type="application"} |= "tobothoutputs"'), "the line in Loki")


@pytest.mark.slow
def test_an_inline_forwarder_keeps_its_secrets_on_the_node_through_an_upgrade(pods):
    spec = {"outputs": [SEARCH], "pipelines": [{"name": "own", "inputRefs": ["application"], "outputRefs": ["search"]}]}
    secrets = {"search": {**login(), "password": "{{ lookup('env', 'LAB_STORE_PASSWORD') }}"}}
    result = play(
        "install", "-vvvv", blindspot_reset="all", windows_logging_forwarder=spec, windows_logging_secrets=secrets
    )
    assert login()["password"][:16] not in result.output + str(
        [item for key, item in dump().items() if key[0] == "ConfigMap"]
    )
    assert play("upgrade").changed == 0
    write(pods["off"], "inlineline")
    wait_for(lambda: store.records("message:inlineline"), "the line")
    assert broken(verify()) == []


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("fluentd"), reason="fluentd is not on PATH: release 0.1.0 reads no log")
def test_a_rollback_to_the_first_release_keeps_the_positions_and_the_buffer(pods, tmp_path):
    play("install", blindspot_reset="all")
    state = home("win-a", "windows_logging") / "state/v1/outputs"
    with loki.outage():
        write(pods["web"], "heldback")
        wait_for(lambda: any(b"heldback" in file.read_bytes() for file in state.glob("*/*.log")), "the buffered line")
        play("downgrade", env=releases.released("0.1.0", tmp_path))
    write(pods["web"], "afterrollback")
    wait_for(lambda: store.records("message:afterrollback"), "the next line")
    assert store.records("message:heldback") == []
    play("upgrade")
    wait_for(lambda: loki.records('{log_type="application"} |= "heldback"'), "the buffered line")
    assert loki.records('{log_type="application"} |= "afterrollback"') == []


def test_uninstall_leaves_nothing(before):
    play("uninstall")
    assert not home("win-a", "").exists()
    assert dump() == before
