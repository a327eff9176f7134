# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: af8a11a45e58fbcab7e1f2fd508add5f
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-acIwea1_kydzmGzIU2ckRH7jz3m_IlDTcLnOazK0U0Q-v1
  name: windows-exporter
  namespace: openshift-windows
spec:
  endpoints:
  - honorLabels: true
    port: metrics
    relabelings:
    - action: replace
      sourceLabels:
      - __meta_kubernetes_endpoint_address_target_name
      targetLabel: instance
  - honorLabels: true
    port: https-metrics
    relabelings:
    - action: replace
      sourceLabels:
      - __meta_kubernetes_endpoint_address_target_name
      targetLabel: instance
    scheme: https
    tlsConfig:
      caFile: "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt"
      serverName: windows-exporter.openshift-windows.svc
  selector:
    matchLabels:
      app.kubernetes.io/name: windows-exporter
