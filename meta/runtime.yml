---
requires_ansible: ">=2.15.0"
action_groups:
  cluster:
    - baremetal_hw_accept
    - baremetal_hw_cluster
    - baremetal_hw_drill
    - hypershift_metrics_cluster
    - report
    - role_input
    - systemd_exporter_acceptance
    - systemd_exporter_cluster
    - windows_logging_cluster
    - windows_logging_node
    - windows_monitoring_cluster
    - windows_monitoring_node
