# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: f09613bee4878b5ac796772e0fdb4617
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-acIwea1_kydzmGzIU2ckRH7jz3m_IlDTcLnOazK0U0Q-v1
  name: prometheus-k8s
  namespace: openshift-windows
rules:
- apiGroups:
  - ""
  resources:
  - services
  - endpoints
  - pods
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - get
  - list
  - watch
