# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    argocd.argoproj.io/sync-wave: "-1"
    blindspot.openshift/digest: "0575e9a02bc2abd6d7f802bda793947e"
    blindspot.openshift/hosted-cluster: clusters/beta
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
    blindspot.openshift/mirror: clusters-beta
  name: metrics-clusters-beta-b45e7b34cf
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: clusters-beta
    uid: "4987052f-fd22-4b9d-a6aa-3a82afd6f260"
