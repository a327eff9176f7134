# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: dca86aa186a45931a71b004ab379e571
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: control-plane-mirror
  namespace: openshift-hypershift-metrics
spec:
  endpoints:
  - honorLabels: true
    port: metrics
    scheme: https
    tlsConfig:
      caFile: "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt"
      certFile: "/etc/prometheus/secrets/metrics-client-certs/tls.crt"
      keyFile: "/etc/prometheus/secrets/metrics-client-certs/tls.key"
      serverName: control-plane-mirror.openshift-hypershift-metrics.svc
  selector:
    matchLabels:
      app.kubernetes.io/name: control-plane-mirror
