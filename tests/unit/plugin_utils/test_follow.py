import pytest

from ansible_collections.blindspot.openshift.plugins.plugin_utils._follow import changes

NODE, CLUSTER = ("Node", "", "win-a"), ("HostedCluster", "clusters", "a")
EXPORTER_TLS, NAMED = ("Secret", "openshift-windows", "windows-exporter-tls"), ("Secret", "logs", "splunk")
READY = {"ready": True, "ip": "192.0.2.10"}
WINDOWS = ["windows_monitoring", "windows_logging"]


@pytest.mark.parametrize(
    ("key", "before", "after", "expected"),
    [
        (CLUSTER, None, 1, (["hypershift_metrics"], ["all"])),
        (NODE, READY, {**READY, "ip": "192.0.2.12"}, (WINDOWS, ["192.0.2.12", "win-a"])),
        (NODE, {**READY, "ready": False}, READY, (WINDOWS, ["192.0.2.10", "win-a"])),
        (NODE, READY, None, (WINDOWS, ["all"])),
        (NODE, READY, {**READY, "ready": False}, None),
        (EXPORTER_TLS, "old", "new", (["windows_monitoring"], ["all"])),
        (EXPORTER_TLS, None, "new", None),
        (NAMED, "old", "new", (["windows_logging"], ["all"])),
    ],
)
def test_a_change_names_its_roles_and_hosts(key, before, after, expected):
    event = changes.between(*({key: value} if value else {} for value in (before, after)))
    assert (event and (event["roles"], event["meta"]["hosts"][2:])) == expected


def test_a_burst_is_one_event_but_a_long_one_does_not_wait_for_its_end():
    bursts = changes.Bursts({}, 0, 3600)
    times = [now for now in range(1, 200) if bursts.event({CLUSTER: min(now, 70)}, now)]
    assert times == [61, 75]
    assert bursts.event({CLUSTER: 70}, 3600)["meta"]["hosts"][-1] == "all"


def test_the_secrets_that_a_forwarder_names():
    tls = {"ca": {"configMapName": "ca"}, "key": {"secretName": "key"}}
    spec = {"outputs": [{"tls": tls, "token": {"from": "secret", "secret": {"name": "token"}}}]}
    assert set(changes.references(spec)) == {("ConfigMap", "ca"), ("Secret", "key"), ("Secret", "token")}


@pytest.mark.parametrize(
    ("keys", "planes"),
    [
        ([CLUSTER, ("PodMonitor", "clusters-b", "etcd")], ["clusters-a", "clusters-b"]),
        ([CLUSTER, ("Secret", "openshift-config", "pull-secret")], []),
    ],
)
def test_an_event_names_its_planes_unless_it_concerns_all(keys, planes):
    assert changes.between(dict.fromkeys(keys, "old"), dict.fromkeys(keys, "new"))["planes"] == planes
