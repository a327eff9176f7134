# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "3b96295039ab2f37b1de1e7df8db1668"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: hypershift-fleet-exporter
  namespace: openshift-hypershift-metrics
spec:
  endpoints:
  - honorLabels: true
    port: metrics
    relabelings:
    - action: labeldrop
      regex: "pod|container|endpoint|service"
    - action: replace
      sourceLabels:
      - job
      targetLabel: instance
    scheme: https
    tlsConfig:
      caFile: "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt"
      certFile: "/etc/prometheus/secrets/metrics-client-certs/tls.crt"
      keyFile: "/etc/prometheus/secrets/metrics-client-certs/tls.key"
      serverName: hypershift-fleet-exporter.openshift-hypershift-metrics.svc
  selector:
    matchLabels:
      app.kubernetes.io/name: hypershift-fleet-exporter
