# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    argocd.argoproj.io/sync-wave: "-1"
    blindspot.openshift/digest: "3572da8ab53fdd66fe4d215fbbcb9a26"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: control-plane-mirror
  namespace: openshift-hypershift-metrics
