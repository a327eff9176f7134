# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "8735839d541069408d4765126303bada"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-acIwea1_kydzmGzIU2ckRH7jz3m_IlDTcLnOazK0U0Q-v1
  name: windows-exporter-alerts
  namespace: openshift-windows
spec:
  groups:
  - name: windows-exporter
    rules:
    - alert: WindowsExporterDown
      annotations:
        description: "The Node {{ $labels.instance }} is ready, but its exporter does not answer Prometheus. The runbook is in the ConfigMap openshift-windows/windows-exporter-runbooks."
        summary: "A Windows node's exporter cannot be scraped."
      expr: "max by (instance) (up{job=\"windows-exporter\",namespace=\"openshift-windows\"}) == 0 unless on (instance) label_replace(kube_node_status_condition{condition=\"Ready\",status=\"true\"} == 0, \"instance\", \"$1\", \"node\", \"(.*)\")"
      for: "10m"
      labels:
        namespace: openshift-windows
        severity: warning
    - alert: WindowsNodeNotMonitored
      annotations:
        description: "The Node {{ $labels.instance }} has neither our exporter nor a working one of its operator. The runbook is in the ConfigMap openshift-windows/windows-exporter-runbooks."
        summary: "A Windows node sends no metrics."
      expr: "max by (instance) (label_replace(kube_node_info{os_image=~\"Windows.*\"}, \"instance\", \"$1\", \"node\", \"(.*)\")) unless on (instance) (up{job=\"windows-exporter\",namespace=\"openshift-windows\"} or up{job=\"windows-exporter\"} == 1) unless on (instance) label_replace(kube_node_status_condition{condition=\"Ready\",status=\"true\"} == 0, \"instance\", \"$1\", \"node\", \"(.*)\")"
      for: "30m"
      labels:
        namespace: openshift-windows
        severity: warning
