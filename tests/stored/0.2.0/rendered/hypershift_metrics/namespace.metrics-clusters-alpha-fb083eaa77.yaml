# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    argocd.argoproj.io/sync-wave: "-1"
    blindspot.openshift/digest: "644c36a3c09b4fdbedc748be53895201"
    blindspot.openshift/hosted-cluster: clusters/alpha
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
    blindspot.openshift/mirror: clusters-alpha
  name: metrics-clusters-alpha-fb083eaa77
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: clusters-alpha
    uid: "5c49daec-dd73-42e1-a1de-e95f1a7cafde"
