# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "86b16c2907a5c6bde679963cc8b2e72a"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-acIwea1_kydzmGzIU2ckRH7jz3m_IlDTcLnOazK0U0Q-v1
  name: windows-exporter
  namespace: openshift-windows
spec:
  groups:
  - name: windows-exporter.rules
    rules:
    - expr: "sum by (instance) (rate(windows_cpu_time_total{job=\"windows-exporter\",mode=~\"user|privileged\"}[3m]) or rate(wmi_cpu_time_total{job=\"windows-exporter\",mode=~\"user|privileged\"}[3m]))"
      record: instance:node_cpu:rate:sum
    - expr: "count by (instance) (windows_cpu_time_total{job=\"windows-exporter\",mode=\"idle\"} or wmi_cpu_time_total{job=\"windows-exporter\",mode=\"idle\"})"
      record: instance:node_num_cpu:sum
    - expr: "windows_memory_physical_total_bytes{job=\"windows-exporter\"} or windows_cs_physical_memory_bytes{job=\"windows-exporter\"} or wmi_cs_physical_memory_bytes{job=\"windows-exporter\"}"
      record: node_memory_MemTotal_bytes
    - expr: "windows_memory_available_bytes{job=\"windows-exporter\"} or wmi_memory_available_bytes{job=\"windows-exporter\"} or windows_os_physical_memory_free_bytes{job=\"windows-exporter\"} or wmi_os_physical_memory_free_bytes{job=\"windows-exporter\"}"
      record: node_memory_MemAvailable_bytes
    - expr: "windows_net_bytes_received_total{job=\"windows-exporter\"} or wmi_net_bytes_received_total{job=\"windows-exporter\"}"
      record: node_network_receive_bytes_total
    - expr: "windows_net_bytes_sent_total{job=\"windows-exporter\"} or wmi_net_bytes_sent_total{job=\"windows-exporter\"}"
      record: node_network_transmit_bytes_total
    - expr: "wmi_logical_disk_size_bytes{job=\"windows-exporter\"}"
      record: windows_logical_disk_size_bytes
    - expr: "wmi_logical_disk_free_bytes{job=\"windows-exporter\"}"
      record: windows_logical_disk_free_bytes
    - expr: "sum by (namespace, pod) (rate(windows_container_cpu_usage_seconds_total{job=\"windows-exporter\",pod!=\"\"}[5m]) or on (container_id) sum by (container_id) (rate(windows_container_cpu_usage_seconds_total{job=\"windows-exporter\"}[5m]) or rate(wmi_container_cpu_usage_seconds_total{job=\"windows-exporter\"}[5m])) * on (container_id) group_left (namespace, pod) max by (container_id, namespace, pod) (kube_pod_container_info{container_id!=\"\"}))"
      record: pod:container_cpu_usage:sum
    - expr: "sum by (namespace, pod) (windows_container_memory_usage_private_working_set_bytes{job=\"windows-exporter\",pod!=\"\"} or on (container_id) sum by (container_id) (windows_container_memory_usage_private_working_set_bytes{job=\"windows-exporter\"} or wmi_container_memory_usage_private_working_set_bytes{job=\"windows-exporter\"}) * on (container_id) group_left (namespace, pod) max by (container_id, namespace, pod) (kube_pod_container_info{container_id!=\"\"}))"
      record: container_memory_working_set_bytes
