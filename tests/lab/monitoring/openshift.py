"""How OpenShift 4.21 starts Prometheus and its operator, after the cluster monitoring operator's manifests."""

from lab import prometheus_tools

PLATFORM = "openshift-monitoring"
CONTROLLER_ID = "operator.prometheus.io/controller-id"


def controller_id(namespace):
    return f"{namespace}/prometheus-operator"


def operator_flags(namespace):
    """Each of the two operators serves its own namespace. They share a network here, so their ports differ."""
    flags = [
        "--kubelet-endpoints=true",
        "--kubelet-endpointslice=true",
        *(f"--{kind}-instance-namespaces={namespace}" for kind in ("prometheus", "alertmanager", "thanos-ruler")),
        "--config-reloader-cpu-limit=0",
        "--config-reloader-memory-limit=0",
        "--config-reloader-cpu-request=1m",
        "--config-reloader-memory-request=10Mi",
        f"--controller-id={controller_id(namespace)}",
    ]
    if namespace != PLATFORM:
        return [*flags, "--web.listen-address=127.0.0.1:8077"]
    return [
        *flags,
        "--kubelet-service=kube-system/kubelet",
        "--watch-referenced-objects-in-all-namespaces=true",
        "--web.listen-address=127.0.0.1:8079",
    ]


def prometheus_flags(namespace):
    if not prometheus_tools.is_version_3():
        return []
    features = "delayed-compaction,use-uncached-io"
    if namespace != PLATFORM:
        features = f"extra-scrape-metrics,{features}"
    return [f"--enable-feature={features}", "--scrape.timestamp-tolerance=15ms"]
