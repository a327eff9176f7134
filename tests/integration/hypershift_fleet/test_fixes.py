"""The fix of each broken hop is followed word for word, and `verify` must then pass."""

import contextlib
import re
import subprocess
import time

import pytest

from lab import monitoring, pods
from lab.hypershift import PLANES, guest, observatorium, planes, telemeter
from lab.world import wait_for
from support import advice, playbooks, programs
from support import hypershift as role
from support.hypershift_outlets import AGENT_NAMESPACE, AGENT_PODS, ROLE, play, running_pod, table

pytestmark = [pytest.mark.lab("hypershift"), pytest.mark.slow]
ALPHA, BETA = PLANES
GUEST, PUSHER = f"{ALPHA.cluster} guest", "blindspot-metrics-pusher"


def verify(*, fails):
    return playbooks.verify(fails=fails, blindspot_roles=ROLE)


def fixes_of(*expected, state="broken"):
    hops = {(hop["subject"], hop["hop"]): hop for hop in verify(fails=state == "broken") if hop["state"] == state}
    assert set(expected) <= set(hops), hops
    return {hops[key]["fix"] for key in expected}


def follow(fixes, **settings):
    """`settings` are the variables that the user installs with. Nothing else chooses the role."""
    for fix in fixes:
        for words in advice.commands(fix):
            advice.run(words)
        for name in re.findall(r"blindspot\.openshift\.(\w+)", fix):
            extra = [f"-e{word.rstrip('.,')}" for word in re.findall(r"-e (\S+)", fix)]
            playbooks.play(name, *extra, **{f"{ROLE}_{key}": value for key, value in settings.items()})


@contextlib.contextmanager
def cut_off_for_good(pod, *traffic):
    """The fault ends only with the pod."""
    stack = contextlib.ExitStack()
    stack.enter_context(programs.cut_off(pod, *traffic))
    try:
        yield
    finally:
        with contextlib.suppress(subprocess.CalledProcessError):
            stack.close()


def await_failing_scrapes(plane):
    def components(targets):
        return {one["labels"]["endpoint"] for one in targets}

    def silent():
        targets = role.targets(plane)
        return components(targets) - components(one for one in targets if one["health"] != "down")

    wait_for(silent, "a component of which every replica fails")


def of_program(api, namespace, name):
    return running_pod(api, namespace, f"app.kubernetes.io/name={name}")


class TestSelfManaged:
    @pytest.fixture(scope="class", autouse=True)
    def installed(self):
        yield playbooks.play(ROLE)
        play("uninstall")

    def test_shared_settings_that_someone_has_changed(self, api):
        api.patch("Namespace", BETA.namespace, None, {"metadata": {"labels": {role.OPT_OUT: None}}})
        api.patch("ConfigMap", *role.SETTINGS, {"data": {"config.yaml": ""}})
        fixes = fixes_of((BETA.cluster, "opt-out"), ("telemetry", "remote write"))
        api.patch("ConfigMap", *role.SWITCH, {"data": {"config.yaml": "enableUserWorkload: false\n"}})
        fixes |= fixes_of(("user workload monitoring", "enabled"))
        api.delete("Secret", "control-plane", role.mirror_namespace(api, ALPHA))
        follow(fixes | fixes_of(("cluster", "objects")))
        verify(fails=False)

    def test_programs_that_have_lost_the_api_server(self, api):
        exporter = of_program(api, role.PROGRAMS, "hypershift-fleet-exporter")
        with cut_off_for_good(role.mirror_pod(api)), cut_off_for_good(exporter):
            ALPHA.replace_pod(api, "etcd")
            wait_for(lambda: monitoring.query("hypershift_fleet_api_up == 0"), "the exporter to notice", 180, 1)
            follow(fixes_of((ALPHA.cluster, "addresses"), ("fleet", "watch")))
            advice.await_healthy(ROLE)

    def test_a_monitor_that_the_operator_has_rejected(self, api):
        copy = ("control-plane", role.mirror_namespace(api, BETA))
        keys = api.get("Secret", *copy)["data"]
        with programs.frozen(programs.pid(role.mirror_pod(api))):  # it would wake the operator itself
            api.patch("Secret", *copy, {"data": None})
            api.patch("ServiceMonitor", *copy, {"metadata": {"labels": {"wake": "up"}}})
            wait_for(lambda: not role.targets(BETA), "the monitor to be rejected")
            time.sleep(6)  # the operator's own writes wake it once more
            api.patch("Secret", *copy, {"data": keys})
            with advice.deployment(api, "prometheus-operator", "openshift-user-workload-monitoring"):
                follow(fixes_of((BETA.cluster, "discovery")))
            role.await_scraped_once(api, BETA)
        advice.await_healthy(ROLE)

    def test_a_stale_copy_of_a_certificate(self, api):
        with cut_off_for_good(role.mirror_pod(api)):
            ALPHA.issue_certificates(api)
            await_failing_scrapes(ALPHA)
            follow(fixes_of((ALPHA.cluster, "certificates")))
            advice.await_healthy(ROLE)

    def test_a_component_with_a_foreign_certificate_and_a_certificate_that_is_gone(self, api):
        own, other = (planes.pki_folder(plane.namespace, "root-ca") for plane in PLANES)
        for name in ("server.key", "server.crt"):
            (own / name).write_bytes((other / name).read_bytes())
        try:
            await_failing_scrapes(ALPHA)
            follow(fixes_of((ALPHA.cluster, "scrape")))
            api.delete("Secret", "metrics-client", ALPHA.namespace)
            with advice.deployment(api, "control-plane-operator", ALPHA.namespace):
                follow(fixes_of((ALPHA.cluster, "certificates")))
        finally:
            ALPHA.issue_certificates(api)
        advice.await_healthy(ROLE)

    def test_a_mirror_on_a_dead_node(self, api):
        with pods.outage(role.mirror_pod(api)["spec"]["nodeName"]):
            follow(hop["fix"] for hop in verify(fails=True) if (hop["hop"], hop["state"]) == ("pods", "broken"))
            advice.await_healthy(ROLE)

    def test_a_plane_that_has_gained_someone_elses_rule(self, api):
        with role.present(api, role.others_rule(BETA.namespace)):
            follow(fixes_of((BETA.cluster, "adoption"), state="warning"))
            assert (BETA.cluster, "adoption") not in playbooks.broken(verify(fails=False), "warning")

    def test_a_wrong_telemetry_url(self):
        play("install", telemetry_url=f"{telemeter.URL}/wrong", blindspot_wait=False)
        refused = 'prometheus_remote_storage_samples_failed_total{url=~".*/wrong"} > 0'
        wait_for(lambda: monitoring.query(refused), "a refusal")
        (fix,) = fixes_of(("telemetry", "delivery"))
        assert f"{ROLE}_telemetry_url" in fix
        follow([fix], telemetry_url=telemeter.URL)
        verify(fails=False)


class TestManagedWithGuests:
    SETTINGS = {"mode": "managed", "guest_push": True, "fleet": False}  # noqa: RUF012

    @pytest.fixture(scope="class", autouse=True)
    def installed(self):
        yield play("install", **self.SETTINGS)
        play("uninstall")

    def test_objects_that_a_guest_has_lost_and_a_wrong_tenant(self):
        wrong = observatorium.SERVER + observatorium.RECEIVE.replace(observatorium.TENANT, "other")
        play("install", observatorium_url=wrong, blindspot_wait=False, **self.SETTINGS)
        wait_for(lambda: monitoring.query("blindspot_agent_refused_samples_total > 0"), "a refusal", 180, 1)
        guest.api().delete("Secret", PUSHER, "openshift-control-plane-metrics")
        follow(fixes_of((GUEST, "guest objects"), ("agent", "remote write")), **self.SETTINGS)
        verify(fails=False)

    def test_programs_that_are_cut_off(self, api):
        agent, pusher = running_pod(api, AGENT_NAMESPACE, AGENT_PODS), of_program(api, ALPHA.namespace, PUSHER)
        with cut_off_for_good(agent), cut_off_for_good(pusher, f"to {guest.ADDRESS}"):
            wait_for(lambda: monitoring.query("blindspot_agent_discovery_up == 0"), "the agent to notice", 180, 1)
            stale = "time() - max(push_time_seconds) > 35"
            wait_for(lambda: table(stale, "", "GUEST_PROMETHEUS_URL"), "stale groups", interval=1)
            follow(fixes_of(("agent", "planes"), (GUEST, "push")))
            advice.await_healthy(ROLE)

    def test_a_pusher_that_is_cut_off_from_a_component(self, api):
        with cut_off_for_good(of_program(api, ALPHA.namespace, PUSHER), "ipproto tcp dport 2381"):
            wait_for(lambda: len(table("up == 0", "instance", "GUEST_PROMETHEUS_URL")) == 3, "etcd to be down")
            follow(fixes_of((GUEST, "source")))
            advice.await_healthy(ROLE)

    def test_a_guest_that_was_out_of_reach_at_the_installation(self):
        play("uninstall")
        guest.publish(ALPHA.namespace, f"https://{guest.ADDRESS}:1")
        try:
            play("install", **self.SETTINGS)
            after_the_cause = fixes_of((GUEST, "guest"))
        finally:
            guest.publish(ALPHA.namespace)
        (without_a_pusher,) = fixes_of((GUEST, "guest"))
        follow([without_a_pusher], **self.SETTINGS)
        verify(fails=False)
        follow(after_the_cause, **self.SETTINGS)
        verify(fails=False)
