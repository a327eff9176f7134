# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "60cfc1347527c0b2763920baddbdd093"
    service.beta.openshift.io/serving-cert-secret-name: control-plane-mirror-tls
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: control-plane-mirror
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: control-plane-mirror
  namespace: openshift-hypershift-metrics
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 8443
  selector:
    app.kubernetes.io/name: control-plane-mirror
