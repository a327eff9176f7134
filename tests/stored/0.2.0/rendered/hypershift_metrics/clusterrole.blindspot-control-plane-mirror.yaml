# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "1f56ad0432bd3b2d88a4510a21012ee3"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: blindspot-control-plane-mirror
rules:
- apiGroups:
  - ""
  resources:
  - endpoints
  - pods
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - etcd-ca
  - root-ca
  resources:
  - configmaps
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - control-plane
  - etcd-metrics-client-tls
  - metrics-client
  resources:
  - secrets
  verbs:
  - list
  - watch
