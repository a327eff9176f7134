"""One story, in order: one role on a cluster that Red Hat manages, with the login of the customer's admin."""

import base64
import os
import warnings

import pytest
import requests

from lab import managed
from support import docs, eventually, playbooks, releases, stacks
from support.hypershift import SETTINGS, config, text_of
from support.playbooks import api_writes, broken, dump
from support.stacks import USER_WORKLOAD
from support.windows import fresh

pytestmark = pytest.mark.lab("systemd")
ROLE, NAMESPACE = {"blindspot_roles": "systemd_exporter"}, "blindspot-systemd-exporter"


@pytest.fixture(scope="module")
def login(api):
    with managed.in_force(api) as environment:
        yield environment


@pytest.fixture(scope="module")
def before(login, api):
    eventually(lambda: {one["status"]["phase"] for one in api.list("Namespace")}, {"Active"}, 180)
    return dump()


@pytest.fixture
def play(login, before):
    return lambda name, *arguments, **variables: playbooks.play(name, *arguments, env=login, **{**ROLE, **variables})


def writes_of_the_admin():
    return api_writes(managed.ADMIN)


def test_the_platforms_stack_is_refused_before_the_first_write(play):
    with writes_of_the_admin() as writes:
        assert "Set blindspot_stack: user_workload" in play("install", fails=True)
    assert writes == []


def test_the_manuals_command_installs_outside_the_platform(play, before, login):
    words = docs.example("2-tasks/supported-stack.md", "Install").split()
    assert words[:2] == ["ansible-playbook", "blindspot.openshift.install"]
    play("install", *(word for word in words[2:] if word not in ("-i", "hosts.ini")))
    assert stacks.trespasses(before, dump()) == []
    eventually(lambda: len(stacks.query(fresh('systemd_service_restart_total{name="kubelet.service"}'))), 3)
    eventually(lambda: {rule["name"] for rule in stacks.rules()}, {"SystemdExporterDown", "blindspot_role_info"})
    eventually(stacks.restless, {})
    hops = playbooks.verify(env=login, **ROLE)
    assert {hop["state"] for hop in hops} == {"ok"}
    with writes_of_the_admin() as writes:
        assert play("install").changed == 0
    assert [write for write in writes if "portforward" not in write] == []


def test_only_prometheus_reads_the_port(api):
    token = base64.b64decode(api.get("Secret", "systemd-exporter-login", NAMESPACE)["data"]["token"]).decode()
    url = f"https://{api.list('Pod', NAMESPACE)[0]['status']['podIP']}:8443/metrics"
    logins = ({}, *({"Authorization": f"Bearer {one}"} for one in ("", api.token("default", NAMESPACE), token)))
    with warnings.catch_warnings(action="ignore"):
        answers = [requests.get(url, headers=login, verify=False, timeout=30).status_code for login in logins]
    assert answers == [403, 403, 403, 200]


def test_uninstall_leaves_nothing(play, before):
    play("uninstall")
    eventually(dump, before)


@pytest.mark.slow
def test_verify_names_the_limit_that_was_hit(api, login, play):
    play("install", **USER_WORKLOAD)
    text = text_of(api, SETTINGS)
    api.apply(config(SETTINGS, f"{text}prometheus: {{enforcedSampleLimit: 3}}\n"))
    try:
        eventually(lambda: stacks.query(f'max(up{{namespace="{NAMESPACE}"}})')[0][1], 0)
        (fix,) = [hop["fix"] for hop in playbooks.verify(env=login, fails=True, **ROLE) if hop["state"] == "broken"]
        assert "enforcedSampleLimit" in fix
    finally:
        api.apply(config(SETTINGS, text))
    play("uninstall")


@pytest.mark.slow
@pytest.mark.lab("baremetal")
@pytest.mark.parametrize("way", ["uninstall", "upgrade"])
def test_of_an_earlier_release_the_run_names_what_only_red_hat_can_delete(way, api, play, before, tmp_path):
    hardware = {"blindspot_roles": "baremetal_hw"}
    earlier = releases.released("0.2.0", tmp_path)  # with the lab's own login, which no webhook refuses
    playbooks.play(
        "install", env={**earlier, "KUBECONFIG": os.environ["LAB_KUBECONFIG"]}, blindspot_wait=False, **hardware
    )
    result = play(way, **hardware, **USER_WORKLOAD)
    if way == "upgrade":
        assert broken(playbooks.verify(**hardware)) == []
        assert play("reconcile", **hardware).changed == 0
        result = play("uninstall", **hardware)
    left = sorted(dump().keys() - before.keys())
    for kind, namespace, name in left:
        api.delete(kind, name, namespace)
    named = ", ".join(f"{kind} {namespace}/{name}".replace(" /", " ") for kind, namespace, name in left)
    assert left and sorted(named.split(", ")) == sorted(
        " ".join(result.output.split()).partition("to delete them: ")[2].partition(". ")[0].split(", ")
    )
