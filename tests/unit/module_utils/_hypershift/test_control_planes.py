import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift import control_planes
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.scrape_sources import Pod, Target, selects
from support import reference

NETWORK_OPERATOR = {"network.operator.openshift.io/cluster-name": "management"}
CLUSTERS = ["east/web", "west/web", "west/shop"]


def service(name, selected, labels=None):
    metadata = {"name": name, "labels": labels or {"app": "api"}}
    return {"metadata": metadata, "spec": {"selector": selected, "ports": [{"name": "metrics", "port": 9}]}}


def plane(services, name="api", **endpoint):
    spec = {"selector": {"matchLabels": {"app": "api"}}, "endpoints": [endpoint]}
    monitor = {"kind": "ServiceMonitor", "metadata": {"name": name}, "spec": spec}
    return control_planes.ControlPlane("ns", "a/b", "id", monitors=[monitor], services=services)


def test_three_services_on_the_same_pods_give_one_target_for_each():
    services = [service("a", {"app": "api"}), service("b", {"app": "api"}), service("c", {"tier": "x"})]
    (source,) = plane(services, targetPort="https").sources
    pods = [
        Pod("one", "10.0.0.1", {"app": "api", "tier": "x"}, {"https": 8443}),
        Pod("no-port", "10.0.0.2", {"app": "api"}, {}),
    ]
    assert list(source.targets(pods)) == [Target("api", "one", "10.0.0.1", 8443)]


def test_a_service_that_only_shares_the_labels_is_left_out():
    (source,) = plane([service("api", {"app": "api"}), service("oauth", {"app": "oauth"})], port="metrics").sources
    assert (source.selectors, source.port) == ([{"matchLabels": {"app": "api"}}], 9)


def test_a_monitor_that_logs_in_has_no_source():
    found = plane([service("api", {"app": "api"})], port="metrics", bearerTokenSecret={"name": "s", "key": "t"})
    assert (found.sources, len(found.monitors_with_credentials)) == ([], 1)


@pytest.mark.parametrize(
    ("kind", "name", "annotations", "came_with_the_plane"),
    [
        ("PodMonitor", "ingress-operator", {}, True),
        ("ServiceMonitor", "monitor-ovn-control-plane-metrics", NETWORK_OPERATOR, True),
        ("PrometheusRule", "master-rules", NETWORK_OPERATOR, True),
        ("PrometheusRule", "master-rules", {}, False),
        ("ServiceMonitor", "acm-etcd", {}, False),
    ],
)
def test_unowned_objects(kind, name, annotations, came_with_the_plane):
    item = {"kind": kind, "metadata": {"name": name, "annotations": annotations}}
    assert control_planes.is_hypershifts(item) == came_with_the_plane


def test_hypershifts_real_monitors():
    folder = reference("hypershift/control-plane")
    monitors = [yaml.safe_load(path.read_text()) for path in folder.glob("*monitor.yaml")]
    services = [yaml.safe_load(path.read_text()) for path in folder.glob("services/*")]
    services += [service(name, {"app": name}, {"app": name}) for name in ("kube-apiserver", "openshift-apiserver")]
    sources = control_planes.ControlPlane("hcp-namespace", "a/b", "id", monitors=monitors, services=services).sources
    by_name = {source.name: source for source in sources}
    assert all(map(control_planes.is_hypershifts, monitors))
    assert len(by_name) == len(monitors) + 1  # the scheduler has two paths
    assert by_name["etcd"].port == "metrics"
    assert by_name["etcd"].tls["key"] == ["Secret", "etcd-metrics-client-tls", "etcd-client.key"]
    assert list(by_name["cluster-version-operator"].tls) == ["ca"]
    tuning = by_name["node-tuning-operator"]
    assert (tuning.port, tuning.server_name_in("other")) == (60000, "node-tuning-operator.other.svc")
    assert tuning.selectors == [{"matchLabels": {"name": "cluster-node-tuning-operator"}}]


@pytest.mark.parametrize(
    ("metadata", "status", "counts"),
    [
        ({}, {"podIP": "10.0.0.1", "phase": "Pending"}, True),
        ({}, {"phase": "Pending"}, False),
        ({}, {"podIP": "10.0.0.1", "phase": "Failed"}, False),
        ({"deletionTimestamp": "now"}, {"podIP": "10.0.0.1"}, False),
    ],
)
def test_which_pods_count(metadata, status, counts):
    assert (
        bool(Pod.of({"metadata": {"name": "p", **metadata}, "spec": {"containers": [{}]}, "status": status})) == counts
    )


def test_label_expressions():
    terms = [{"key": "a", "operator": "NotIn", "values": ["1"]}, {"key": "b", "operator": "Exists"}]
    answers = [selects({"matchExpressions": terms}, labels) for labels in ({"b": ""}, {"a": "1", "b": ""}, {})]
    assert answers == [True, False, False]


def test_choosing_clusters():
    assert control_planes.choose(CLUSTERS, ["Shop", "east/web", "gone"], "v", ["gone"]) == {"west/shop", "east/web"}
    with pytest.raises(InputError, match="east/web or west/web"):
        control_planes.choose(CLUSTERS, ["web"], "v")
    with pytest.raises(InputError, match="Did you mean shop"):
        control_planes.choose(CLUSTERS, ["shpo"], "v")
