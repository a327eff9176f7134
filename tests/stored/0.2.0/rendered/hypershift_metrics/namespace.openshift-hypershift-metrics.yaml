# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    argocd.argoproj.io/sync-wave: "-1"
    blindspot.openshift/digest: "562bc34f266e5b10ff5edd12e72420f2"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
    openshift.io/cluster-monitoring: 'true'
  name: openshift-hypershift-metrics
