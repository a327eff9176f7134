"""The components of the lab's control planes. Each is here for one way in which real monitors differ."""

from typing import NamedTuple

API_TELEMETRY = "apiserver_storage_objects apiserver_request_total apiserver_current_inflight_requests"


class Component(NamedTuple):
    app: str
    key: str  # in the SRE configuration
    replicas: int
    port_name: str
    port: int
    telemetry: str = ""  # what HyperShift's Telemetry keeps; nothing stands for everything
    service: str = ""  # its Service and server name; without one, it has a PodMonitor and no TLS
    ca: str = "root-ca"
    wants_client: bool = True


COMPONENTS = (
    Component("kube-apiserver", "kubeAPIServer", 3, "client", 6443, API_TELEMETRY, "kube-apiserver"),
    Component(
        "etcd",
        "etcd",
        3,
        "metrics",
        2381,
        "etcd_disk_wal_fsync_duration_seconds_bucket etcd_disk_backend_commit_duration_seconds_bucket "
        "etcd_network_peer_round_trip_time_seconds_bucket etcd_mvcc_db_total_size_in_bytes "
        "etcd_mvcc_db_total_size_in_use_in_bytes etcd_server_leader_changes_seen_total",
        "etcd-client",
        "etcd-ca",
    ),
    Component("openshift-apiserver", "openshiftAPIServer", 3, "https", 8443, API_TELEMETRY, "openshift-apiserver"),
    Component(
        "kube-controller-manager",
        "kubeControllerManager",
        3,
        "client",
        10257,
        "pv_collector_total_pv_count",
        "kube-controller-manager",
    ),
    Component(
        "cluster-version-operator",
        "cvo",
        1,
        "https",
        8443,
        "cluster_version cluster_version_available_updates cluster_version_payload cluster_operator_up "
        "cluster_operator_conditions cluster_installer",
        "cluster-version-operator",
        wants_client=False,
    ),
    Component("olm-operator", "olm", 1, "metrics", 8443, "csv_succeeded csv_abnormal", "olm-operator-metrics"),
    Component("hosted-cluster-config-operator", "hostedClusterConfigOperator", 1, "metrics", 8080),
    Component("ignition-server", "", 1, "metrics", 8080),
)
BY_APP = {component.app: component for component in COMPONENTS}
# For each CA: the Secret with its client certificate, and the stem of that Secret's keys.
CLIENTS = {"root-ca": ("metrics-client", "tls"), "etcd-ca": ("etcd-metrics-client-tls", "etcd-client")}
