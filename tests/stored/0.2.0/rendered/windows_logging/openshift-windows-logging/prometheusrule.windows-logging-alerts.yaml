# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "9aad34d5bfa6efa255ad341c839fc07f"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-q0CoewrpfWz5fh_5sk4D9ZfZRgia1lYbDR1NoWtnwkg-v1
  name: windows-logging-alerts
  namespace: openshift-windows-logging
spec:
  groups:
  - name: windows-logging
    rules:
    - alert: WindowsLogCollectorDown
      annotations:
        description: "The Node {{ $labels.instance }} is ready, but its fluentd does not answer Prometheus. The runbook is in the ConfigMap openshift-windows-logging/windows-logging-runbooks."
        summary: "A Windows node's log collector cannot be scraped."
      expr: "max by (instance) (up{job=\"windows-logging\"}) == 0 unless on (instance) label_replace(kube_node_status_condition{condition=\"Ready\",status=\"true\"} == 0, \"instance\", \"$1\", \"node\", \"(.*)\")"
      for: "5m"
      labels:
        namespace: openshift-windows-logging
        severity: warning
    - alert: WindowsLogDeliveryFailing
      annotations:
        description: "Every delivery fails on {{ $labels.instance }} for the output {{ $labels.output }}. The runbook is in the ConfigMap openshift-windows-logging/windows-logging-runbooks."
        summary: "A Windows node cannot deliver its logs."
      expr: "max by (instance, output) (blindspot_logs_failing) == 1"
      for: "5m"
      labels:
        namespace: openshift-windows-logging
        severity: warning
    - alert: WindowsLogBufferFilling
      annotations:
        description: "The buffer is {{ $value | humanizePercentage }} full on {{ $labels.instance }} for the output {{ $labels.output }}. The runbook is in the ConfigMap openshift-windows-logging/windows-logging-runbooks."
        summary: "A Windows node's log buffer is over half full."
      expr: "max by (instance, output) (blindspot_logs_buffer_bytes / blindspot_logs_buffer_limit_bytes) > 0.5"
      for: "10m"
      labels:
        namespace: openshift-windows-logging
        severity: warning
    - alert: WindowsLogReadingPaused
      annotations:
        description: "fluentd on {{ $labels.instance }} has no room for more records. The runbook is in the ConfigMap openshift-windows-logging/windows-logging-runbooks."
        summary: "A Windows node does not read its logs."
      expr: "max by (instance) (blindspot_logs_paused) == 1"
      for: "10m"
      labels:
        namespace: openshift-windows-logging
        severity: warning
    - alert: WindowsLogRecordsLost
      annotations:
        description: "Records were lost or set aside in the last 15 minutes on {{ $labels.instance }} for the output {{ $labels.output }}. The runbook is in the ConfigMap openshift-windows-logging/windows-logging-runbooks."
        summary: "Some of a Windows node's log records will not arrive."
      expr: "max by (instance, output) (increase(blindspot_logs_lost_total[15m])) > 0"
      labels:
        namespace: openshift-windows-logging
        severity: warning
    - alert: WindowsLogCredentialExpiring
      annotations:
        description: "The {{ $labels.credential }} certificate expires soon on {{ $labels.instance }} for the output {{ $labels.output }}. The runbook is in the ConfigMap openshift-windows-logging/windows-logging-runbooks."
        summary: "A certificate with which a Windows node delivers logs expires within two weeks."
      expr: "min by (instance, output, credential) (blindspot_logs_credential_expiry_timestamp_seconds) - time() < 14 * 86400"
      for: "1h"
      labels:
        namespace: openshift-windows-logging
        severity: warning
