# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "30b09ae639ac76e58d965751057a1736"
    service.beta.openshift.io/serving-cert-secret-name: hypershift-fleet-exporter-tls
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: hypershift-fleet-exporter
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: hypershift-fleet-exporter
  namespace: openshift-hypershift-metrics
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 8443
  selector:
    app.kubernetes.io/name: hypershift-fleet-exporter
