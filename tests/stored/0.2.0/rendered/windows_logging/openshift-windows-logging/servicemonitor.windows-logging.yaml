# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "65b955d8e7ba251df0249905f8ffb50c"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-q0CoewrpfWz5fh_5sk4D9ZfZRgia1lYbDR1NoWtnwkg-v1
  name: windows-logging
  namespace: openshift-windows-logging
spec:
  endpoints:
  - honorLabels: true
    port: metrics
    relabelings:
    - action: replace
      sourceLabels:
      - __meta_kubernetes_endpoint_address_target_name
      targetLabel: instance
  selector:
    matchLabels:
      app.kubernetes.io/name: windows-logging
