import json
import os
import subprocess

import pytest
import requests
import yaml

from lab import baremetal, machines, pods
from lab.api import manifest
from lab.baremetal import hosts, servers
from lab.baremetal.hosts import NAMESPACE
from lab.pki import Authority
from support import advice, eventually, hardware, playbooks, programs, reference
from support.hardware import COLLECTOR, DAEMON, alert, changes, play, pod_of, query, set_hardware, until

pytestmark = [pytest.mark.lab("baremetal"), pytest.mark.usefixtures("installed")]


def broken_hops(follow=False):
    """With `follow`, the first one's fix is carried out."""
    hops = playbooks.verify(fails=True, **hardware.ROLE)
    if follow:
        advice.follow(next(hop for hop in hops if hop["state"] == "broken"))
    return playbooks.broken(hops)


def test_every_node_is_reported_by_both_sources_and_a_rerun_writes_nothing():
    def systems():
        return {
            (one["host"], one["node"], one["source"], one["serial"]) for one, _ in query("baremetal_hw_system_info")
        }

    eventually(
        systems, {(node, node, source, f"SN-{node}") for node in pods.NODES for source in ("inspection", "live")}
    )
    eventually(
        lambda: {one["addresses"] for one, _value in query('baremetal_hw_nic_info{source="live"}')},
        {*pods.NODES.values(), baremetal.MASTER_SECOND_ADDRESS},
    )
    until(lambda: query('count(time() - baremetal_hw_observed_timestamp_seconds{source="live"} < 60) == 3'))
    eventually(lambda: len(query('baremetal_hw_observed_timestamp_seconds{source="inspection"} == 1767323045')), 3)
    accounts = [f"system:serviceaccount:{NAMESPACE}:{name}" for name in (COLLECTOR, DAEMON)]
    with (
        playbooks.api_writes() as ours,
        playbooks.api_writes(accounts[0]) as one,
        playbooks.api_writes(accounts[1]) as two,
    ):
        assert play("install").changed == 0
    assert ours + one + two == []


def test_only_prometheus_is_served_and_nothing_tells_of_the_bmc(api, tmp_path):
    forged = Authority("other", tmp_path).issue("system:serviceaccount:openshift-monitoring:prometheus-k8s")
    for pod in (pod_of(api, COLLECTOR), pod_of(api, DAEMON)):
        assert hardware.scrape(pod, as_prometheus=False)[0] == 403
        assert hardware.scrape(pod, "--cert", forged.cert, "--key", forged.key, as_prometheus=False) == (0, "")
        status, page = hardware.scrape(pod)
        assert status == 200 and "bmc-of" not in page
        subprocess.run(["promtool", "check", "metrics"], input=page, text=True, check=True)
    for right in (["get", "secrets"], ["list", "secrets"], ["patch", "baremetalhosts"]):
        account = f"--as=system:serviceaccount:{NAMESPACE}:{COLLECTOR}"
        assert subprocess.run(["kubectl", "auth", "can-i", *right, "-n", NAMESPACE, account]).returncode == 1


def test_real_hosts_from_2020_to_today(api):
    files = sorted(reference("metal/hosts").glob("*.yaml"))
    records = {file.stem: yaml.safe_load(file.read_text())["status"]["hardware"] for file in files}
    try:
        api.apply(*(hosts.host(name, record) for name, record in records.items()))
        wanted = {name: record["cpu"]["count"] for name, record in records.items()}
        until(lambda: wanted.items() <= {one["host"]: value for one, value in query("baremetal_hw_cpu_count")}.items())
        page = hardware.scrape(pod_of(api, COLLECTOR))[1]
        subprocess.run(["promtool", "check", "metrics"], input=page, text=True, check=True)
    finally:
        for name in records:
            api.delete("BareMetalHost", name, NAMESPACE)


def test_a_new_address_on_a_node_reaches_alertmanager_and_noise_does_not():
    def ip(node, *commands):
        subprocess.run([*machines.enter(node), "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

    # On worker-0, virtual IPs arrive and the address moves to a bridge. Its new BIOS shows that all this was read.
    root = pods.host_root("worker-0")
    ip(
        "worker-0",
        "link add br-ex type bridge",
        "link set br-ex up",
        "address flush dev eth0",
        "link set eth0 master br-ex",
    )
    ip("worker-0", *(f"address add 192.0.2.{end} dev br-ex" for end in ("20/24", "140/32", "141/24")))
    servers.write(root / "sys/class/dmi/id", bios_version="9")
    try:
        subprocess.run(["lab", "set-ip", "worker-1", "192.0.2.29"], check=True)
        text = alert(host="worker-1", source="live", component="nic", change="modified")["annotations"]["description"]
        assert "eth0" in text and "Old: address 192.0.2.21. New: address 192.0.2.29." in text
        alert(host="worker-0", component="bios")
        eventually(lambda: (changes("worker-0"), changes("worker-1")), (["live bios modified"], ["live nic modified"]))
    finally:
        ip("worker-0", "link delete br-ex")
        machines.assign("worker-0", pods.NODES["worker-0"])
        servers.write(root / "sys/class/dmi/id", bios_version=servers.BIOS["version"])
        baremetal.set_ip("worker-1", pods.NODES["worker-1"])


def test_changes_in_a_record_alert_once_each_until_they_are_accepted(api, add_hosts):
    records = add_hosts("changed", "noisy")
    set_hardware(api, "noisy", None)
    until(lambda: not query('baremetal_hw_system_info{host="noisy"}'))
    noisy, changed = records["noisy"], records["changed"]
    noisy["storage"] = [{**disk, "name": f"/dev/sd{n}"} for n, disk in zip("ab", reversed(noisy["storage"]))]
    set_hardware(api, "noisy", {**noisy, "ramMebibytes": 65000})
    changed["storage"] = [{**changed["storage"][0], "serialNumber": 'NEW "é"'}]
    changed["nics"][0]["ip"] = "198.51.100.8"
    set_hardware(api, "changed", {**changed, "ramMebibytes": 32768, "firmware": {"bios": {"version": "3"}}})

    assert (
        "Old: address 198.51.100.7. New: address 198.51.100.8"
        in alert(host="changed", component="nic")["annotations"]["description"]
    )
    found = sorted(
        f"{one['labels']['component']} {one['labels']['change']}" for one in baremetal.alerts(host="changed")
    )
    assert found == ["bios modified", "disk removed", "disk replaced", "memory modified", "nic modified"]
    until(lambda: query('baremetal_hw_system_info{host="noisy"}'))
    assert not changes("noisy")

    dashboard = json.loads(*api.get("ConfigMap", "dashboard-baremetal-hw", "openshift-config-managed")["data"].values())
    assert [(one["name"], one["hide"]) for one in dashboard["templating"]["list"]] == [("host", 0), ("source", 0)]
    for (panel,) in (row["panels"] for row in dashboard["rows"]):
        expression = panel["targets"][0]["expr"].replace("$host", ".+").replace("$source", ".+")
        rows = until(lambda expression=expression: query(expression), panel["title"])
        assert len({labels[min(labels)] for labels, _value in rows}) == len(rows), panel["title"]

    assert "64 GiB -> 32 GiB" in play("baremetal_hw_accept", fails=True)
    assert "Did you mean changed?" in play("baremetal_hw_accept", fails=True, baremetal_hw_accept_hosts="chnaged")
    assert play("baremetal_hw_accept", "--check", baremetal_hw_accept_hosts="all").changed
    play("baremetal_hw_accept", baremetal_hw_accept_hosts="Changed", baremetal_hw_accept_components="disk,nic")
    until(lambda: {one["labels"]["component"] for one in baremetal.alerts(host="changed")} == {"bios", "memory"})

    api.delete("BareMetalHost", "changed", NAMESPACE)
    until(lambda: not query('{host="changed"}') and "changed" not in hardware.baselines(api))


def test_two_swapped_disks_are_two_alerts_and_telemetry_gets_no_serial_number_or_address(api, add_hosts):
    record = add_hosts("private")["private"]
    secrets = [disk["serialNumber"] for disk in record["storage"]] + [record["nics"][0][key] for key in ("mac", "ip")]
    for number, disk in enumerate(record["storage"]):
        disk["serialNumber"] = f"SWAPPED{number}"
    record["nics"][0].update(mac="00:00:5e:00:53:77", ip="198.51.100.77")
    secrets += ["SWAPPED0", "SWAPPED1", "00:00:5e:00:53:77", "198.51.100.77"]
    set_hardware(api, "private", record)
    eventually(
        lambda: sorted(one["labels"]["component"] for one in baremetal.alerts(host="private")), ["disk", "disk", "nic"]
    )
    described = " ".join(one["annotations"]["description"] for one in baremetal.alerts(host="private"))
    telemetry = {"match[]": '{__name__="ALERTS",alertstate="firing",severity=~"critical|warning|info|none"}'}
    sent = requests.get(f"{os.environ['PROMETHEUS_URL']}/federate", telemetry, timeout=30).text
    assert sent.count('host="private"') == 3
    assert [(one in described, one in sent) for one in secrets] == [(True, False)] * len(secrets)


def test_an_alert_outlasts_the_collector_and_a_swap_meanwhile_is_found(api, add_hosts):
    record = add_hosts("restarted")["restarted"]
    set_hardware(api, "restarted", {**record, "ramMebibytes": 1024})
    began = alert(host="restarted")["startsAt"]
    hardware.scale(api, 0)
    api.apply(hosts.data("restarted", {**record, "ramMebibytes": 1024, "storage": record["storage"][:1]}))
    assert broken_hops() == [("cluster", "objects")]
    assert alert(host="restarted", says="Old: 64 GiB. New: 1 GiB.")
    play("install")
    alert(host="restarted", component="disk", change="removed")
    assert alert(host="restarted", component="memory")["startsAt"] == began


def test_a_damaged_baseline_is_reported_and_left_alone_until_it_is_reset(api, add_hosts):
    record = add_hosts("damaged")["damaged"]
    name = hardware.baselines(api)["damaged"]["metadata"]["name"]
    damaged = api.patch("ConfigMap", name, NAMESPACE, {"binaryData": {"hosts.json.gz": "AAAA"}})
    alert(name="BareMetalHardwareBaselineUnreadable", configmap=name, reason="damaged")
    set_hardware(api, "damaged", {**record, "ramMebibytes": 1024})
    until(lambda: query('baremetal_hw_memory_bytes{host="damaged"} == 2^30'))
    assert api.get("ConfigMap", name, NAMESPACE) == damaged
    assert broken_hops(follow=True) == [(COLLECTOR, "baseline")]
    until(lambda: "damaged" in hardware.baselines(api) and not query("baremetal_hw_baseline_unreadable"))


def test_a_node_is_linked_by_provider_id_or_mac_and_else_stands_alone(api):
    def host_of_the_node_is(name):
        until(
            lambda: (
                [one["host"] for one, _ in query('baremetal_hw_system_info{source="live",node="worker-0"}')] == [name]
            )
        )

    def is_forgotten():
        """The controller counts the Nodes again only when a pod goes, and its cache may then still have this one."""
        unplaced = [pod for pod in api.list("Pod", NAMESPACE) if not pod["spec"].get("nodeName")]
        for pod in unplaced:
            api.delete("Pod", pod["metadata"]["name"], NAMESPACE)
        return not unplaced and api.get("DaemonSet", DAEMON, NAMESPACE)["status"]["desiredNumberScheduled"] == 3

    spec = api.get("BareMetalHost", "worker-0", NAMESPACE)["spec"]
    try:
        api.patch("BareMetalHost", "worker-0", NAMESPACE, {"spec": {"consumerRef": None, "bootMACAddress": None}})
        host_of_the_node_is("node/worker-0")
        api.patch("BareMetalHost", "worker-0", NAMESPACE, {"spec": {"bootMACAddress": spec["bootMACAddress"].upper()}})
        host_of_the_node_is("worker-0")
        node = manifest("Node", "provided", labels={"kubernetes.io/os": "linux"})
        api.apply(
            {**node, "spec": {"providerID": f"baremetalhost:///{NAMESPACE}/spare/uid"}}, hosts.host("spare", None)
        )
        until(lambda: query('baremetal_hw_host_info{host="spare",node="provided"}'))
    finally:
        api.patch("BareMetalHost", "worker-0", NAMESPACE, {"spec": spec})
        api.delete("BareMetalHost", "spare", NAMESPACE)
        api.delete("Node", "provided")
        until(is_forgotten, "the DaemonSet to forget the Node")


def test_acceptance_sees_its_alert_and_cleans_up(api):
    assert "BareMetalHardwareChanged fired for a disk" in play("acceptance")
    assert not api.get("Namespace", "blindspot-acceptance-hardware")
    until(lambda: not query('{host=~"acceptance-.*"}'))


def test_verify_names_a_namespace_that_prometheus_ignores(api):
    def is_scraped():
        return query("time() - timestamp(baremetal_hw_hosts) < 5")

    label = "openshift.io/cluster-monitoring"
    api.patch("Namespace", NAMESPACE, None, {"metadata": {"labels": {label: None}}})
    try:
        until(lambda: not is_scraped())
        assert broken_hops(follow=True) == [(COLLECTOR, "discovery"), (DAEMON, "discovery")]
        until(is_scraped)
    finally:
        api.patch("Namespace", NAMESPACE, None, {"metadata": {"labels": {label: "true"}}})
        until(is_scraped)


@pytest.mark.slow
def test_verify_names_a_daemon_that_cannot_read_its_node(api):
    folder = pods.host_root("worker-0") / "sys/block"
    folder.rename(folder.with_name("away"))
    try:
        programs.kill(pod_of(api, DAEMON, "worker-0"))
        until(lambda: query('baremetal_hw_daemon_last_success_timestamp_seconds{node="worker-0"} == 0'))
        assert broken_hops(follow=True) == [(DAEMON, "pods")]
    finally:
        folder.with_name("away").rename(folder)


def test_the_rules_over_a_day(api, tmp_path):
    """promtool plays the installed rules through hours that the lab cannot wait for."""

    def firing(name, **counts):
        expression = f'count(ALERTS{{alertname="BareMetalHardware{name}",alertstate="firing"}}) or vector(0)'
        return [
            {"expr": expression, "eval_time": f"{at[1:]}m", "exp_samples": [{"labels": "{}", "value": count}]}
            for at, count in counts.items()
        ]

    def series(name, values):
        return {"series": f"baremetal_hw_{name}", "values": values}

    down = "1x10 stale _x18 1x1500"  # the collector is away from minute 11 to minute 29
    case = {
        "interval": "1m",
        "input_series": [
            series("hosts", down),
            series("collector_healthy", down),
            series('change_timestamp_seconds{host="open",change_id="1"}', down),
            series('change_timestamp_seconds{host="accepted",change_id="2"}', "1x8 stale"),
            series('daemon_expected{node="ready"}', "1x1500"),
            series('daemon_expected{node="rebooting"}', "0x1500"),
            series('daemon_last_success_timestamp_seconds{node="ready"}', "0+60x40"),
        ],
        "promql_expr_test": [
            *firing("Changed", m5=2, m9=1, m12=1, m25=1, m1439=1, m1442=0),
            *firing("CollectorDown", m10=0, m14=0, m20=1, m32=0),
            *firing("DaemonDown", m44=0, m48=1),
        ],
    }
    reinstalled = {
        "interval": "1m",
        "input_series": [
            series('hosts{pod="earlier"}', "1x5"),  # an uninstalled job's series lingers, since nothing marks it stale
            series('hosts{pod="later"}', "_x6 1 1 stale"),
            series('change_timestamp_seconds{host="open",change_id="1"}', "_x6 350 350 stale"),
        ],
        "promql_expr_test": firing("Changed", m7=1, m9=1, m20=1),
    }
    (tmp_path / "rules.yml").write_text(json.dumps(api.get("PrometheusRule", "baremetal-hw", NAMESPACE)["spec"]))
    (tmp_path / "test.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": [case, reinstalled]}))
    subprocess.run(["promtool", "test", "rules", "test.yml"], cwd=tmp_path, check=True)
