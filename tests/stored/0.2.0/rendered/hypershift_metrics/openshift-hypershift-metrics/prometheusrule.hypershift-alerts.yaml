# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: c027ee2363c1363af735b303cd249060
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: hypershift-alerts
  namespace: openshift-hypershift-metrics
spec:
  groups:
  - name: hypershift
    rules:
    - alert: ControlPlaneNotAdopted
      annotations:
        description: "The hosted cluster {{ $labels.hostedcluster }} has come up since the last run. The runbook is in the ConfigMap openshift-hypershift-metrics/hypershift-runbooks."
        summary: "A hosted control plane's metrics are not collected."
      expr: "max by (hostedcluster) (label_join((hypershift_fleet_hostedcluster_info{_id!~\"5032bc65-0d73-5d09-af98-93ca72a87a70|8ec952a8-8661-5c65-8c98-1d322d6d5f62\"} unless on (namespace, name) hypershift_fleet_failing_condition{kind=\"HostedCluster\",condition=\"Available\"}), \"hostedcluster\", \"/\", \"namespace\", \"name\"))"
      for: "10m"
      labels:
        namespace: openshift-hypershift-metrics
        severity: warning
    - alert: ControlPlaneMirrorDown
      annotations:
        description: "The Deployment hypershift-mirror is not scraped. The runbook is in the ConfigMap openshift-hypershift-metrics/hypershift-runbooks."
        summary: "Replaced control-plane pods are not scraped."
      expr: "absent(up{job=\"hypershift-mirror\"} == 1)"
      for: "15m"
      labels:
        namespace: openshift-hypershift-metrics
        severity: warning
    - alert: ControlPlaneMirrorStale
      annotations:
        description: "The mirror cannot read {{ $labels.plane }}, or cannot write its copies. The runbook is in the ConfigMap openshift-hypershift-metrics/hypershift-runbooks."
        summary: "The addresses or certificates of a control plane are not being refreshed."
      expr: "hypershift_mirror_in_sync{job=\"hypershift-mirror\"} == 0"
      for: "15m"
      labels:
        namespace: openshift-hypershift-metrics
        severity: warning
    - alert: ControlPlaneTelemetryFailing
      annotations:
        description: "Red Hat's Telemeter takes no samples, or refuses most. The runbook is in the ConfigMap openshift-hypershift-metrics/hypershift-runbooks."
        summary: "The hosted control planes' metrics do not reach their receiver."
      expr: "sum(rate(prometheus_remote_storage_samples_failed_total{namespace=\"openshift-user-workload-monitoring\", remote_name=\"blindspot-telemetry\"}[10m])) > sum(rate(prometheus_remote_storage_samples_total{namespace=\"openshift-user-workload-monitoring\", remote_name=\"blindspot-telemetry\"}[10m])) / 2 or time() - max(prometheus_remote_storage_queue_highest_sent_timestamp_seconds{namespace=\"openshift-user-workload-monitoring\", remote_name=\"blindspot-telemetry\"}) > 600"
      for: "15m"
      labels:
        namespace: openshift-hypershift-metrics
        severity: warning
