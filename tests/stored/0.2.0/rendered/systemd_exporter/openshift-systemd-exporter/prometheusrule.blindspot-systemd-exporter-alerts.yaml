# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "6d0551f8709de1be16ea8c921e573fa4"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-PjMMf2iuwupa1_y7oBoUc7pS9vCLz47K3i8obO98gWA-v1
  name: blindspot-systemd-exporter-alerts
  namespace: openshift-systemd-exporter
spec:
  groups:
  - name: blindspot-systemd-exporter
    rules:
    - alert: SystemdExporterDown
      annotations:
        description: "The exporter on {{ or $labels.instance \"every node\" }} is not scraped, or cannot read systemd. The runbook is in the ConfigMap openshift-systemd-exporter/blindspot-systemd-exporter-runbooks."
        summary: "The state of systemd's units is not being reported."
      expr: "(max by (instance) (up{job=\"systemd-exporter\"}) unless on (instance) (systemd_exporter_collection_success == 1 and time() - systemd_exporter_last_success_timestamp_seconds < 240) unless on (instance) label_replace(kube_node_status_condition{condition=\"Ready\",status=\"true\"} == 0, \"instance\", \"$1\", \"node\", \"(.*)\")) or absent(up{job=\"systemd-exporter\"})"
      for: "15m"
      labels:
        namespace: openshift-systemd-exporter
        severity: warning
