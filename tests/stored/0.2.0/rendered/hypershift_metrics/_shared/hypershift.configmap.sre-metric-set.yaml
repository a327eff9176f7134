# Written by blindspot.openshift.render. The next run overwrites changes made here.
# These are only our keys. Add them to your own copy of this ConfigMap, or name that file in blindspot_render_merge.
# If the cluster has no such ConfigMap yet, create it with: oc create --filename THIS_FILE
apiVersion: v1
data:
  config: |
    etcd:
    - action: keep
      sourceLabels:
      - __name__
      regex: "etcd_debugging_mvcc_keys_total|etcd_disk_backend_commit_duration_seconds_bucket|etcd_disk_backend_commit_duration_seconds_count|etcd_disk_backend_commit_duration_seconds_sum|etcd_disk_wal_fsync_duration_seconds_bucket|etcd_disk_wal_fsync_duration_seconds_count|etcd_disk_wal_fsync_duration_seconds_sum|etcd_mvcc_db_total_size_in_bytes|etcd_mvcc_db_total_size_in_use_in_bytes|etcd_network_peer_round_trip_time_seconds_bucket|etcd_network_peer_sent_failures_total|etcd_server_has_leader|etcd_server_health_failures|etcd_server_heartbeat_send_failures_total|etcd_server_is_leader|etcd_server_leader_changes_seen_total|etcd_server_proposals_applied_total|etcd_server_proposals_committed_total|etcd_server_proposals_failed_total|etcd_server_proposals_pending|etcd_server_quota_backend_bytes|etcd_server_slow_apply_total|etcd_server_slow_read_indexes_total|etcd_server_version|go_goroutines|grpc_server_handled_total|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds"
    kubeAPIServer:
    - action: keep
      sourceLabels:
      - __name__
      regex: "aggregator_unavailable_apiservice|apiserver_admission_webhook_admission_duration_seconds_count|apiserver_admission_webhook_admission_duration_seconds_sum|apiserver_admission_webhook_rejection_count|apiserver_audit_error_total|apiserver_audit_event_total|apiserver_client_certificate_expiration_seconds_bucket|apiserver_client_certificate_expiration_seconds_count|apiserver_client_certificate_expiration_seconds_sum|apiserver_current_inflight_requests|apiserver_flowcontrol_current_executing_requests|apiserver_flowcontrol_current_inqueue_requests|apiserver_flowcontrol_nominal_limit_seats|apiserver_flowcontrol_rejected_requests_total|apiserver_longrunning_requests|apiserver_request_duration_seconds_bucket|apiserver_request_duration_seconds_count|apiserver_request_duration_seconds_sum|apiserver_request_terminations_total|apiserver_request_total|apiserver_requested_deprecated_apis|apiserver_resource_objects|apiserver_storage_objects|apiserver_storage_size_bytes|apiserver_tls_handshake_errors_total|authentication_attempts|etcd_request_duration_seconds_count|etcd_request_duration_seconds_sum|etcd_request_errors_total|go_goroutines|kubernetes_build_info|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds|rest_client_requests_total"
    - action: drop
      sourceLabels:
      - __name__
      - le
      regex: "apiserver_request_duration_seconds_bucket;(0\\.15|0\\.25|0\\.3|0\\.35|0\\.4|0\\.45|0\\.6|0\\.7|0\\.8|0\\.9|1\\.25|1\\.5|1\\.75|2\\.5|3|3\\.5|4\\.5|6|7|8|9|15|25|30|50)(\\.0)?"
    openshiftAPIServer:
    - action: keep
      sourceLabels:
      - __name__
      regex: "aggregator_unavailable_apiservice|apiserver_admission_webhook_admission_duration_seconds_count|apiserver_admission_webhook_admission_duration_seconds_sum|apiserver_admission_webhook_rejection_count|apiserver_audit_error_total|apiserver_audit_event_total|apiserver_current_inflight_requests|apiserver_flowcontrol_current_executing_requests|apiserver_flowcontrol_current_inqueue_requests|apiserver_flowcontrol_nominal_limit_seats|apiserver_flowcontrol_rejected_requests_total|apiserver_longrunning_requests|apiserver_request_duration_seconds_bucket|apiserver_request_duration_seconds_count|apiserver_request_duration_seconds_sum|apiserver_request_terminations_total|apiserver_request_total|apiserver_requested_deprecated_apis|apiserver_resource_objects|apiserver_storage_objects|apiserver_storage_size_bytes|apiserver_tls_handshake_errors_total|authentication_attempts|etcd_request_duration_seconds_count|etcd_request_duration_seconds_sum|etcd_request_errors_total|go_goroutines|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds|rest_client_requests_total"
    - action: drop
      sourceLabels:
      - __name__
      - le
      regex: "apiserver_request_duration_seconds_bucket;(0\\.15|0\\.25|0\\.3|0\\.35|0\\.4|0\\.45|0\\.6|0\\.7|0\\.8|0\\.9|1\\.25|1\\.5|1\\.75|2\\.5|3|3\\.5|4\\.5|6|7|8|9|15|25|30|50)(\\.0)?"
    kubeControllerManager:
    - action: keep
      sourceLabels:
      - __name__
      regex: "go_goroutines|leader_election_master_status|node_collector_evictions_total|node_collector_unhealthy_nodes_in_zone|node_collector_zone_health|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds|pv_collector_total_pv_count|rest_client_requests_total|workqueue_adds_total|workqueue_depth|workqueue_longest_running_processor_seconds|workqueue_retries_total"
    kubeScheduler:
    - action: keep
      sourceLabels:
      - __name__
      regex: "go_goroutines|leader_election_master_status|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds|rest_client_requests_total|scheduler_pending_pods|scheduler_preemption_attempts_total|scheduler_schedule_attempts_total|scheduler_scheduling_attempt_duration_seconds_bucket|scheduler_scheduling_attempt_duration_seconds_count|scheduler_scheduling_attempt_duration_seconds_sum|workqueue_adds_total|workqueue_depth|workqueue_longest_running_processor_seconds|workqueue_retries_total"
    kubeSchedulerResourceMetrics:
    - action: drop
      sourceLabels:
      - __name__
      regex: ".+"
    openshiftControllerManager:
    - action: keep
      sourceLabels:
      - __name__
      regex: "go_goroutines|leader_election_master_status|openshift_build_status_phase_total|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds|rest_client_requests_total|workqueue_adds_total|workqueue_depth|workqueue_longest_running_processor_seconds|workqueue_retries_total"
    openshiftRouteControllerManager:
    - action: keep
      sourceLabels:
      - __name__
      regex: "go_goroutines|leader_election_master_status|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds|rest_client_requests_total|workqueue_adds_total|workqueue_depth|workqueue_longest_running_processor_seconds|workqueue_retries_total"
    cvo:
    - action: keep
      sourceLabels:
      - __name__
      regex: "cluster_installer|cluster_operator_condition_transitions|cluster_operator_conditions|cluster_operator_payload_errors|cluster_operator_up|cluster_version|cluster_version_available_updates|cluster_version_capability|cluster_version_operator_update_retrieval_timestamp_seconds|cluster_version_payload|go_goroutines|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds"
    olm:
    - action: keep
      sourceLabels:
      - __name__
      regex: "csv_abnormal|csv_count|csv_succeeded|csv_upgrade_count|go_goroutines|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds"
    catalogOperator:
    - action: keep
      sourceLabels:
      - __name__
      regex: "catalog_source_count|catalogsource_ready|go_goroutines|install_plan_count|olm_resolution_duration_seconds|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds|subscription_count|subscription_sync_total"
    nodeTuningOperator:
    - action: keep
      sourceLabels:
      - __name__
      regex: "go_goroutines|nto_build_info|nto_degraded_info|nto_pod_labels_used_info|nto_profile_calculated_total|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds"
    registryOperator:
    - action: keep
      sourceLabels:
      - __name__
      regex: "go_goroutines|image_registry_operator_.+|process_cpu_seconds_total|process_resident_memory_bytes|process_start_time_seconds"
    hostedClusterConfigOperator: []
    controlPlaneOperator: []
kind: ConfigMap
metadata:
  name: sre-metric-set
  namespace: hypershift
