import pytest

from lab import pods
from lab.baremetal import servers
from lab.baremetal.hosts import NAMESPACE
from support import advice, hardware, playbooks, programs
from support.hardware import COLLECTOR, DAEMON, alert, play, pod_of, query, set_hardware, until

pytestmark = [pytest.mark.lab("baremetal"), pytest.mark.slow, pytest.mark.usefixtures("installed")]


@pytest.fixture
def set_bios():
    dmi = pods.host_root("worker-0") / "sys/class/dmi/id"
    yield lambda version: servers.write(dmi, bios_version=version)
    servers.write(dmi, bios_version=servers.BIOS["version"])


def test_both_programs_are_killed(api, set_bios):
    programs.kill(pod_of(api, COLLECTOR))
    programs.kill(pod_of(api, DAEMON, "worker-0"))
    set_bios("killed")
    alert(host="worker-0", says="Old: version 2.1.0. New: version killed.")


def test_both_programs_are_cut_off(api, add_hosts, set_bios):
    record = add_hosts("unseen")["unseen"]
    with programs.cut_off(pod_of(api, COLLECTOR)), programs.cut_off(pod_of(api, DAEMON, "worker-0")):
        set_hardware(api, "unseen", {**record, "ramMebibytes": 1024})
        set_bios("cut")
        until(lambda: query("baremetal_hw_collector_healthy == 0"), "the collector to notice")
        stale = 'time() - baremetal_hw_daemon_last_success_timestamp_seconds{node="worker-0"} > 125'
        until(lambda: query(stale), "the report to age", 240)
        assert query('ALERTS{alertname="BareMetalHardwareDaemonDown",node="worker-0"}')
        assert query('baremetal_hw_system_info{host="unseen"}')
        hops = playbooks.verify(fails=True, **hardware.ROLE)
        assert playbooks.broken(hops) == [(COLLECTOR, "watch"), (DAEMON, "report")]
        for hop in [hop for hop in hops if hop["state"] == "broken"]:
            advice.follow(hop)
    alert(host="unseen", component="memory")
    alert(host="worker-0", says="New: version cut")


def test_tokens_and_certificates_are_rotated(api, set_bios):
    for pod in (pod_of(api, COLLECTOR), pod_of(api, DAEMON, "worker-0")):
        programs.rotate_token(api, pod)
        programs.rotate_certificate(api, pod)
        assert hardware.scrape(pod)[0] == 200
    set_bios("rotated")
    alert(host="worker-0", says="New: version rotated")
    assert play("baremetal_hw_accept", baremetal_hw_accept_hosts="worker-0").changed


def test_acceptance_fails_and_cleans_up_without_the_collector(api):
    hardware.scale(api, 0)
    try:
        result = play("acceptance", fails=True, blindspot_wait_timeout=3)
        assert "the collector has stored no baseline" in result
        assert not api.get("Namespace", "blindspot-acceptance-hardware")
    finally:
        hardware.scale(api, 1)


def test_5000_hosts(api):
    hardware.scale(api, 0)
    with hardware.fleet(5000):
        # Prometheus stays out of it: the lab's would scrape every two seconds.
        api.delete("ServiceMonitor", COLLECTOR, NAMESPACE)
        api.patch("Deployment", COLLECTOR, NAMESPACE, {"spec": {"replicas": 1}})
        pod = pod_of(api, COLLECTOR)
        wait = {"what": "the baselines", "timeout": 900, "interval": 5}
        hardware.wait_for(lambda: len(hardware.baselines(api)) == 5003, **wait)
        first = programs.peak_memory(pod)
        programs.kill(pod)  # a start that also has the baseline to read
        hardware.wait_for(lambda: "baremetal_hw_hosts 5003" in hardware.scrape(pod)[1], **wait)
        account = f"system:serviceaccount:{NAMESPACE}:{COLLECTOR}"
        with playbooks.api_requests(account, ("get", "list", "create", "patch")) as requests:
            pages = [hardware.scrape(pod)[1] for _ in range(3)]
        assert requests == []
        assert pages[-1].count('baremetal_hw_disk_size_bytes{host="host-') == 8 * 5000
        memory = max(first, programs.peak_memory(pod))
        largest = max(len(item["binaryData"]["hosts.json.gz"]) * 3 // 4 for item in hardware.shards(api))
        print(f"peak {memory:.0f} MiB, largest ConfigMap {largest >> 10} KiB, {pages[-1].count(chr(10))} lines")
        assert memory < 250 and largest < 2**20 / 4  # room for live data, and for larger servers
        api.patch("Deployment", COLLECTOR, NAMESPACE, {"spec": {"replicas": 0}})
