# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: b7bdcd74864a920743adc14d7c452cab
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: baremetal-hw-collector
  namespace: openshift-machine-api
spec:
  endpoints:
  - honorLabels: true
    port: metrics
    scheme: https
    tlsConfig:
      caFile: "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt"
      certFile: "/etc/prometheus/secrets/metrics-client-certs/tls.crt"
      keyFile: "/etc/prometheus/secrets/metrics-client-certs/tls.key"
      serverName: baremetal-hw-collector.openshift-machine-api.svc
  selector:
    matchLabels:
      app.kubernetes.io/name: baremetal-hw-collector
