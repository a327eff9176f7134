"""Recording rules for the allow-listed control-plane series, for clusters that define none of that name.

They are written for a standalone cluster, and get their `_id` as a cluster's own rules do.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    record: str
    expr: str
    labels: tuple[tuple[str, str], ...] = ()
    source: str = "built-in"  # or the PrometheusRule's namespace/name


def _etcd_p99(histogram: str) -> Rule:
    buckets = f'sum by (instance, le) (rate({histogram}_bucket{{job="etcd"}}[5m]))'
    return Rule(
        f"instance:{histogram}:histogram_quantile", f"histogram_quantile(0.99, {buckets})", (("quantile", "0.99"),)
    )


def _etcd_size(gauge: str) -> Rule:
    return Rule(f"instance:{gauge}:sum", f'sum by (instance) ({gauge}{{job="etcd"}})')


# Newer API servers count objects under a new name, with the group in a label of its own, and some serve both.
# The value -1 means that counting failed.
_OBJECTS = (
    "(apiserver_storage_objects >= 0 or on (job, instance) label_replace("
    'label_join(apiserver_resource_objects >= 0, "resource", ".", "resource", "group"), '
    '"resource", "$1", "resource", "(.+)[.]"))'
)

BUILT_IN = (
    Rule("instance:etcd_object_counts:sum", f"sum by (instance) {_OBJECTS}"),
    Rule("cluster:usage:resources:sum", f"topk(500, max by (resource) {_OBJECTS})"),
    Rule(
        "code:apiserver_request_total:rate:sum", 'sum by (code) (rate(apiserver_request_total{job="apiserver"}[10m]))'
    ),
    Rule(
        "apiserver_list_watch_request_success_total:rate:sum",
        'sum by (verb) (rate(apiserver_request_total{code=~"2..", verb=~"LIST|WATCH"}[5m]))',
    ),
    Rule(
        "cluster:apiserver_current_inflight_requests:sum:max_over_time:2m",
        'max_over_time(sum by (apiserver, request_kind) (apiserver_current_inflight_requests{apiserver!=""})[2m:])',
    ),
    Rule(
        "cluster:kube_persistentvolume_plugin_type_counts:sum",
        "sum by (plugin_name, volume_mode) (pv_collector_total_pv_count)",
    ),
    _etcd_size("etcd_mvcc_db_total_size_in_bytes"),
    _etcd_size("etcd_mvcc_db_total_size_in_use_in_bytes"),
    _etcd_p99("etcd_disk_backend_commit_duration_seconds"),
    _etcd_p99("etcd_disk_wal_fsync_duration_seconds"),
    _etcd_p99("etcd_network_peer_round_trip_time_seconds"),
    Rule("openshift:build_by_strategy:sum", "sum by (strategy) (openshift_build_status_phase_total)"),
    Rule(
        "nto_custom_profiles:count", 'count(nto_profile_calculated_total{profile!~"openshift(-control-plane|-node)?"})'
    ),
    Rule("count:up0", "count without (instance, node, pod) (up == 0)"),
    Rule("count:up1", "count without (instance, node, pod) (up == 1)"),
)
VERSION_DEPENDENT = frozenset(rule.record for rule in BUILT_IN if _OBJECTS in rule.expr)
