"""The components of a hosted control plane, and the metrics that each set keeps of them.

Every metric here is a name or an RE2 pattern. Telemetry and the drops of All agree with HyperShift's
support/metrics/sets.go, except that Telemetry also has the allow-listed series and rule inputs that HyperShift omits.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from .._prometheus import re2
from .._prometheus.selectors import NAME, Selector

EVERYTHING = ".+"


@dataclass(frozen=True)
class Component:
    key: str  # in HyperShift's SRE configuration
    monitor: str  # the name of HyperShift's ServiceMonitor or PodMonitor
    job: str  # as in a standalone cluster, where that is known; else the monitor's name
    telemetry: tuple[str, ...] = ()
    sre: tuple[str, ...] = ()  # beyond telemetry
    families: tuple[str, ...] = ()  # what else it is known to serve
    dropped: tuple[str, ...] = ()  # even from All
    apiserver: str = ""
    path: str = "/metrics"
    service: str = ""  # where it is not named after the monitor

    @property
    def target_labels(self) -> dict[str, str]:
        """What a monitor must set, beside `_id` and `instance`, for a standalone cluster's rules to work."""
        return {"job": self.job, **({"apiserver": self.apiserver} if self.apiserver else {})}

    @property
    def hypershift_job_pattern(self) -> str:
        """The `job` that HyperShift's own monitor gives: the Service's name, or the PodMonitor's namespace and name."""
        return f"(.+/)?{self.service or self.monitor}"

    def is_target_of(self, selector: Selector) -> bool:
        return selector.accepts("job", self.job) and selector.accepts("apiserver", self.apiserver)

    def drops(self, name: str) -> bool:
        return any(re2.matches(pattern, name) for pattern in self.dropped)

    def serves(self, selector: Selector) -> bool:
        """Whether the selector can match a scraped series of this component."""
        if not self.is_target_of(selector):
            return False
        known = [pattern for pattern in ("up", *self.telemetry, *self.sre, *self.families) if pattern != EVERYTHING]
        if selector.name is None:
            return any(selector.accepts(NAME, name) for name in known if re2.is_name(name))
        name = selector.name
        is_recorded = ":" in name
        if is_recorded or self.drops(name) or not selector.accepts(NAME, name):
            return False
        return any(re2.matches(pattern, name) for pattern in known)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _histograms(text: str) -> tuple[str, ...]:
    return tuple(f"{name}_{part}" for name in text.split() for part in ("bucket", "count", "sum"))


def _averages(text: str) -> tuple[str, ...]:
    """Histograms without their buckets, which are most of their series."""
    return tuple(f"{name}_{part}" for name in text.split() for part in ("count", "sum"))


# Both API servers lose these buckets of their request duration in every set.
THINNED_HISTOGRAM = "apiserver_request_duration_seconds_bucket"
THINNED_BUCKETS = _words("0.15 0.25 0.3 0.35 0.4 0.45 0.6 0.7 0.8 0.9 1.25 1.5 1.75 2.5 3 3.5 4.5 6 7 8 9 15 25 30 50")

_PROCESS = _words("go_goroutines process_cpu_seconds_total process_resident_memory_bytes process_start_time_seconds")
_CONTROLLER = _PROCESS + _words("""
    leader_election_master_status rest_client_requests_total workqueue_adds_total workqueue_depth
    workqueue_longest_running_processor_seconds workqueue_retries_total
""")
_API_TELEMETRY = _words("""
    apiserver_current_inflight_requests apiserver_request_total apiserver_resource_objects apiserver_storage_objects
""")
_API_SRE = (
    _PROCESS
    + _histograms("apiserver_request_duration_seconds")
    + _averages("apiserver_admission_webhook_admission_duration_seconds etcd_request_duration_seconds")
    + _words("""
        aggregator_unavailable_apiservice apiserver_admission_webhook_rejection_count apiserver_audit_error_total
        apiserver_audit_event_total apiserver_flowcontrol_current_executing_requests
        apiserver_flowcontrol_current_inqueue_requests apiserver_flowcontrol_nominal_limit_seats
        apiserver_flowcontrol_rejected_requests_total apiserver_longrunning_requests
        apiserver_request_terminations_total apiserver_requested_deprecated_apis apiserver_storage_size_bytes
        apiserver_tls_handshake_errors_total authentication_attempts etcd_request_errors_total
        rest_client_requests_total
    """)
)
_ETCD_SERVER = ("etcd_(debugging|disk|server).*",)
_ETCD_ANY = (*_ETCD_SERVER, "etcd_request.*")
_API_DROPPED = (*_ETCD_SERVER, "apiserver_admission_(controller|step)_admission_latencies_seconds_.*")
_DEPRECATED = _words("""
    apiserver_(dropped_requests|proxy_tunnel_sync_latency_secs|request_count|request_latencies(_summary)?)
    apiserver_storage_(data_key_generation|transformation)_latencies_microseconds
    apiserver_storage_transformation_failures_total
    docker_operations(_errors|_latency_microseconds|_timeout)?
    etcd_helper_cache_(entry|hit|miss)_count
    etcd_request_(cache_(add|get)_)?latencies_summary
    (network_plugin_operations|sync_proxy_rules)_latency_microseconds
    reflector_(items_per_(list|watch)|(list|watch)_duration_seconds|(lists|short_watches|watches)_total)
    rest_client_request_latency_seconds
    scheduler_(binding|e2e_scheduling|scheduling_algorithm)_latency_microseconds
    scheduler_scheduling_(algorithm_(predicate|preemption|priority)_evaluation|latency_seconds)
    transformation_(failures_total|transformation_latencies_microseconds)
""")

COMPONENTS = (
    Component(
        "etcd",
        "etcd",
        "etcd",
        telemetry=_words("""
            etcd_disk_backend_commit_duration_seconds_bucket etcd_disk_wal_fsync_duration_seconds_bucket
            etcd_mvcc_db_total_size_in_bytes etcd_mvcc_db_total_size_in_use_in_bytes
            etcd_network_peer_round_trip_time_seconds_bucket etcd_server_leader_changes_seen_total
        """),
        sre=_PROCESS
        + _averages("etcd_disk_backend_commit_duration_seconds etcd_disk_wal_fsync_duration_seconds")
        + _words("""
            etcd_network_peer_sent_failures_total etcd_server_has_leader etcd_server_health_failures
            etcd_server_heartbeat_send_failures_total etcd_server_is_leader etcd_server_proposals_applied_total
            etcd_server_proposals_committed_total etcd_server_proposals_failed_total etcd_server_proposals_pending
            etcd_server_quota_backend_bytes etcd_server_slow_apply_total etcd_server_slow_read_indexes_total
            etcd_server_version grpc_server_handled_total
        """),
        families=("etcd_(cluster|debugging|disk|mvcc|network|server|snap)_.+", "grpc_server_.+"),
        service="etcd-client",
    ),
    Component(
        "kubeAPIServer",
        "kube-apiserver",
        "apiserver",
        telemetry=_API_TELEMETRY,
        sre=(*_API_SRE, "kubernetes_build_info", *_histograms("apiserver_client_certificate_expiration_seconds")),
        families=("(aggregator|apiextensions|apiserver|authentication|authorization|pod_security)_.+",),
        dropped=_API_DROPPED + _DEPRECATED,
        apiserver="kube-apiserver",
    ),
    Component(
        "openshiftAPIServer",
        "openshift-apiserver",
        "api",
        telemetry=_API_TELEMETRY,
        sre=_API_SRE,
        families=("apiserver_.+",),
        dropped=_API_DROPPED,
        apiserver="openshift-apiserver",
    ),
    Component(
        "kubeControllerManager",
        "kube-controller-manager",
        "kube-controller-manager",
        telemetry=("pv_collector_total_pv_count",),
        sre=_CONTROLLER
        + _words("node_collector_evictions_total node_collector_unhealthy_nodes_in_zone node_collector_zone_health"),
        families=("(attachdetach_controller|node_collector|pv_collector)_.+",),
        dropped=_ETCD_ANY
        + _histograms("rest_client_request_latency_seconds root_ca_cert_publisher_sync_duration_seconds"),
    ),
    Component(
        "kubeScheduler",
        "kube-scheduler",
        "scheduler",
        sre=_CONTROLLER
        + _histograms("scheduler_scheduling_attempt_duration_seconds")
        + _words("scheduler_pending_pods scheduler_preemption_attempts_total scheduler_schedule_attempts_total"),
        families=("scheduler_.+",),
    ),
    Component(
        "kubeSchedulerResourceMetrics",
        "kube-scheduler",
        "scheduler",
        families=("kube_pod_resource_limit", "kube_pod_resource_request"),
        path="/metrics/resources",
    ),
    Component(
        "openshiftControllerManager",
        "openshift-controller-manager",
        "controller-manager",
        telemetry=("openshift_build_status_phase_total",),
        sre=_CONTROLLER,
        dropped=_ETCD_ANY,
    ),
    Component(
        "openshiftRouteControllerManager",
        "openshift-route-controller-manager",
        "route-controller-manager",
        sre=_CONTROLLER,
        dropped=_ETCD_ANY,
    ),
    Component(
        "cvo",
        "cluster-version-operator",
        "cluster-version-operator",
        telemetry=_words("""
            cluster_installer cluster_operator_conditions cluster_operator_up cluster_version
            cluster_version_available_updates cluster_version_capability cluster_version_payload
        """),
        sre=_PROCESS
        + _words("""
            cluster_operator_condition_transitions cluster_operator_payload_errors
            cluster_version_operator_update_retrieval_timestamp_seconds
        """),
        families=("cluster_(operator|version)_.+",),
        dropped=_ETCD_SERVER,
    ),
    Component(
        "olm",
        "olm-operator",
        "olm-operator-metrics",
        telemetry=("csv_abnormal", "csv_succeeded"),
        sre=(*_PROCESS, "csv_count", "csv_upgrade_count"),
        service="olm-operator-metrics",
        dropped=_ETCD_SERVER,
    ),
    Component(
        "catalogOperator",
        "catalog-operator",
        "catalog-operator-metrics",
        telemetry=("olm_resolution_duration_seconds", "subscription_sync_total"),
        sre=_PROCESS + _words("catalog_source_count catalogsource_ready install_plan_count subscription_count"),
        service="catalog-operator-metrics",
        dropped=_ETCD_SERVER,
    ),
    Component(
        "nodeTuningOperator",
        "node-tuning-operator",
        "node-tuning-operator",
        telemetry=("nto_profile_calculated_total",),
        sre=_PROCESS + _words("nto_build_info nto_degraded_info nto_pod_labels_used_info"),
        families=("nto_.+",),
    ),
    Component(
        "registryOperator",
        "cluster-image-registry-operator",
        "cluster-image-registry-operator",
        sre=(*_PROCESS, "image_registry_operator_.+"),
    ),
    Component(
        "hostedClusterConfigOperator",
        "hosted-cluster-config-operator",
        "hosted-cluster-config-operator",
        telemetry=(EVERYTHING,),
        families=("cluster_feature_set", "cluster_infrastructure_provider"),
    ),
    Component("controlPlaneOperator", "controlplane-operator", "controlplane-operator", telemetry=(EVERYTHING,)),
)
BY_KEY = {component.key: component for component in COMPONENTS}
# No set filters the network operator's components, so they have no key. Its alerts rely on these jobs.
_NETWORK = (
    Component("", "monitor-ovn-control-plane-metrics", "ovnkube-control-plane", service="ovn-kubernetes-control-plane"),
    Component(
        "", "monitor-multus-admission-controller", "multus-admission-controller", service="multus-admission-controller"
    ),
)


@cache
def for_monitor(monitor: str, path: str | None = None) -> Component:
    """The component behind one endpoint of one of HyperShift's monitors. An unknown one has no key."""
    path = path or "/metrics"
    known = (one for one in (*COMPONENTS, *_NETWORK) if (one.monitor, one.path) == (monitor, path))
    return next(known, Component("", monitor, monitor, path=path))
