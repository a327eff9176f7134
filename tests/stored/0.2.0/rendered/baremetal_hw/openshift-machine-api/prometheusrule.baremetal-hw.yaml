# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: b2b2736e13eecd2b2e9f7eee455b1be7
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: baremetal-hw
  namespace: openshift-machine-api
spec:
  groups:
  - name: baremetal-hw.rules
    rules:
    - alert: BareMetalHardwareChanged
      annotations:
        description: "On the host {{ $labels.host }}, {{ $labels.component }}{{ if ne $labels.part $labels.component }} {{ $labels.part }}{{ end }} was {{ $labels.change }}, according to {{ $labels.source }} data. Old: {{ $labels.old }}. New: {{ $labels.new }}. If this was intended, run the playbook blindspot.openshift.baremetal_hw_accept with -e baremetal_hw_accept_hosts={{ $labels.host }}"
        runbook_url: "/k8s/ns/openshift-machine-api/configmaps/baremetal-hw-runbook"
        summary: "A server's hardware has changed."
      expr: "time() - max by (host, host_namespace, node, source, component, change, part, old, new) (baremetal_hw_change_timestamp_seconds or (last_over_time(baremetal_hw_change_timestamp_seconds[1h]) and on (host, host_namespace, node, source, component, change, part, old, new) ALERTS{alertname=\"BareMetalHardwareChanged\",alertstate=\"firing\"} unless on () baremetal_hw_hosts)) < 604800"
      labels:
        namespace: openshift-machine-api
        severity: warning
    - alert: BareMetalHardwareCollectorDown
      annotations:
        description: "The Deployment baremetal-hw-collector is not scraped, or cannot follow the API server. Changes that happen meanwhile alert once it is back."
        runbook_url: "/k8s/ns/openshift-machine-api/configmaps/baremetal-hw-runbook"
        summary: "Hardware changes are not being detected."
      expr: "absent(max_over_time(baremetal_hw_collector_healthy[1m]) == 1)"
      for: "5m"
      labels:
        namespace: openshift-machine-api
        severity: warning
    - alert: BareMetalHardwareBaselineUnreadable
      annotations:
        description: "The ConfigMap {{ $labels.configmap }} cannot be read ({{ $labels.reason }}), so changes on its hosts go unnoticed. It is left as it is until you restore or reset it."
        runbook_url: "/k8s/ns/openshift-machine-api/configmaps/baremetal-hw-runbook"
        summary: "A part of the hardware baseline cannot be read."
      expr: "max by (configmap, reason) (last_over_time(baremetal_hw_baseline_unreadable[1m]))"
      labels:
        namespace: openshift-machine-api
        severity: warning
    - alert: BareMetalHardwareBaselineUnsaved
      annotations:
        description: "The collector cannot write the ConfigMap {{ $labels.configmap }}, so a restart would lose the history of its new hosts. The collector's log has the cause."
        runbook_url: "/k8s/ns/openshift-machine-api/configmaps/baremetal-hw-runbook"
        summary: "A part of the hardware baseline cannot be saved."
      expr: "max by (configmap) (last_over_time(baremetal_hw_baseline_unsaved[1m]))"
      for: "15m"
      labels:
        namespace: openshift-machine-api
        severity: warning
    - alert: BareMetalHardwareDaemonDown
      annotations:
        description: "The Node {{ $labels.node }} is ready, but its metal3-daemon does not report. Its live hardware data is stale or missing."
        runbook_url: "/k8s/ns/openshift-machine-api/configmaps/baremetal-hw-runbook"
        summary: "A node's live hardware is not being reported."
      expr: "max by (node) (last_over_time(baremetal_hw_daemon_expected[1m])) == 1 unless on (node) time() - max by (node) (last_over_time(baremetal_hw_daemon_last_success_timestamp_seconds[1h])) < 120"
      for: "5m"
      labels:
        namespace: openshift-machine-api
        severity: warning
    - expr: "max by (host, host_namespace, node, source) (baremetal_hw_system_info{source=\"live\"}) * on (node) group_left () (max by (node) (last_over_time(baremetal_hw_daemon_last_success_timestamp_seconds[1h])) > 0)"
      record: baremetal_hw_observed_timestamp_seconds
