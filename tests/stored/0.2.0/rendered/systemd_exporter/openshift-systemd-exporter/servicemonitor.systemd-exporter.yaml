# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "9caf40315d1d30b783eab8b01626dae4"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-PjMMf2iuwupa1_y7oBoUc7pS9vCLz47K3i8obO98gWA-v1
  name: systemd-exporter
  namespace: openshift-systemd-exporter
spec:
  endpoints:
  - honorLabels: true
    port: metrics
    relabelings:
    - action: replace
      sourceLabels:
      - __meta_kubernetes_pod_node_name
      targetLabel: instance
    scheme: https
    tlsConfig:
      caFile: "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt"
      certFile: "/etc/prometheus/secrets/metrics-client-certs/tls.crt"
      keyFile: "/etc/prometheus/secrets/metrics-client-certs/tls.key"
      serverName: systemd-exporter.openshift-systemd-exporter.svc
  selector:
    matchLabels:
      app.kubernetes.io/name: systemd-exporter
