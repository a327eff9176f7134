"""One story, in order: an admin follows the page on rotating and revoking, with logs going to a LokiStack."""

import base64
import json
import shutil
import time

import pytest

from lab import cluster, loki, monitoring, windows
from lab.world import wait_for
from support import docs, eventually, playbooks
from support.log_node import fresh
from support.playbooks import broken, dump, play
from support.reader import Reader
from support.stored import POD_LOG
from support.windows import PORTS, as_holder_of, by_node, home, login_of, node_log, scrape, token_of

pytestmark = [pytest.mark.lab("windows", "logging", "loki"), pytest.mark.slow]
PAGE, ROLES = "2-tasks/credentials.md", {"blindspot_roles": "windows_monitoring,windows_logging"}


@pytest.fixture(scope="module", autouse=True)
def installed(api):
    loki.move_in(api)
    before = dump()
    play("install", **ROLES)
    yield
    api.apply(cluster.node("win-a", windows.NODES["win-a"], "windows"))
    play("uninstall", **ROLES)
    assert dump() == before
    loki.move_out(api)
    shutil.rmtree(windows.drive("win-a") / "var/log/pods", ignore_errors=True)


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    reader = Reader(tmp_path_factory.mktemp("reader"))
    reader.take_the_labs_inventory(*windows.NODES)
    reader.write("inventory/group_vars/windows.yml", f"blindspot_roles: {ROLES['blindspot_roles']}")
    return reader


def status_for(token):
    return as_holder_of(token, "namespaces/default").status_code


def arrives(word):
    wait_for(lambda: loki.records(f'{{log_type="application"}} |= "{word}"'), f"the line {word}")


def failed_scrapes(since):
    jobs = "|".join(PORTS)
    return monitoring.query(f'min_over_time(up{{job=~"{jobs}"}}[{int(time.time() - since)}s]) == 0')


def test_a_revoked_node_keeps_its_lines_says_why_and_is_mended_without_a_restart(reader):
    old, peers = token_of("win-a"), token_of("win-b")
    reader.run(docs.example(PAGE, "Replace a node's tokens").splitlines()[0])
    eventually(lambda: status_for(old), 401)
    windows.append("win-a", POD_LOG, fresh("whilerevoked"))
    eventually(lambda: by_node('blindspot_logs_token_state{state="refused"}'), {"win-a": 1, "win-b": 0}, 90)
    hops = playbooks.verify("--limit=win-a", fails=True, blindspot_roles="windows_logging")
    assert "reader-win-a is missing" in next(hop["detail"] for hop in hops if hop["state"] == "broken")

    with node_log("win-a", "run ") as started:
        reader.follow(PAGE, "Replace a node's tokens")

    arrives("whilerevoked")
    assert [line for line in started if "winsvc" in line] == []
    assert (status_for(old), status_for(token_of("win-a")), token_of("win-b")) == (401, 200, peers)


def test_a_node_that_was_off_until_its_token_expired_keeps_its_lines_and_gets_a_new_one():
    """No API server grants less than ten minutes, so the token is made older. That also ends its signature."""
    windows.run("win-a", "net stop fluentdwinsvc")  # which does not wait
    wait_for(lambda: "STOPPED" in windows.run("win-a", "sc query fluentdwinsvc").stdout, "fluentd to stop")
    header, claims, signature = token_of("win-a").split(".")
    aged = {**json.loads(base64.urlsafe_b64decode(claims + "==")), "iat": 1, "exp": 601}
    claims = base64.urlsafe_b64encode(json.dumps(aged).encode()).decode().rstrip("=")
    (home("win-a", "windows_logging") / "state/token").write_text(f"{header}.{claims}.{signature}")
    windows.append("win-a", POD_LOG, fresh("whileoff"))
    assert windows.run("win-a", "net start fluentdwinsvc").returncode == 0
    eventually(lambda: by_node('blindspot_logs_token_state{state="expired"}'), {"win-a": 1, "win-b": 0}, 90)
    only = {"blindspot_roles": "windows_logging"}
    (hop,) = [hop for hop in playbooks.verify("--limit=win-a", fails=True, **only) if hop["state"] == "broken"]
    assert (hop["hop"], "expired" in hop["detail"]) == ("token", True)

    play("reconcile", "--limit=win-a", **only)

    arrives("whileoff")


def test_the_passwords_and_certificates_change_without_a_failed_scrape(reader):
    old, began = {job: login_of(job) for job in PORTS}, time.time()
    with node_log("win-a", "run ") as started:
        reader.follow(PAGE, "Change the metrics' passwords")
        reader.follow(PAGE, "Renew the metrics' certificates")
    time.sleep(5)
    assert failed_scrapes(began) == []
    assert [line for line in started if "icacls" not in line] == []
    for job, login in old.items():
        assert [scrape("win-b", job, one).status_code for one in (login, login_of(job))] == [401, 200]
    hops = playbooks.verify(**ROLES)
    assert {hop for _, hop in broken(hops, "warning")} & {"certificate", "password"} == set()


def test_deleting_the_node_ends_its_access_and_each_playbook_says_what_is_left(api, reader):
    token = token_of("win-a")
    reader.follow(PAGE, "Shut a node out")
    eventually(lambda: status_for(token), 401)
    assert status_for(token_of("win-b")) == 200
    result = play("reconcile", "--limit=win-b,localhost", **ROLES)
    for software in ("fluentd 6.0.4", "the exporter 0.31.8"):
        assert f"win-a left the cluster with {software}" in result
    assert broken(playbooks.verify("--limit=win-b", **ROLES), "warning").count(("cluster", "left behind")) == 2
    assert "win-a left the cluster" in play("uninstall", "--limit=win-b", "--check", **ROLES)
    assert api.list("ServiceAccount", labels="blindspot.openshift/node=win-a") == []

    reader.follow(PAGE, "Clean up after a node that has left")

    assert not home("win-a", "").exists()
    assert "left the cluster" not in play("reconcile", "--limit=win-b,localhost", **ROLES)
