---
requires_ansible: ">=2.15.0"
action_groups:
  cluster:
    - baremetal_hw
    - baremetal_hw_accept
    - baremetal_hw_drill
    - fluentd_config
    - health_info
    - hypershift_metrics
    - log_outputs_info
    - status_info
    - systemd_exporter
    - systemd_exporter_drill
    - telemetry_filter
    - win_exporter
    - win_fluentd
    - windows_logging_drill
    - windows_logging_plan
    - windows_logging_resend
    - windows_monitoring_plan
    - windows_node_info
    - windows_prepare
    - windows_register
