# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "19baf24ca27ce653349d02e3bc6960dd"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: metal3-daemon
  namespace: openshift-machine-api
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
      serverName: metal3-daemon.openshift-machine-api.svc
  selector:
    matchLabels:
      app.kubernetes.io/name: metal3-daemon
