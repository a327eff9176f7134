# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "935459f5d066ce4902a7b4fe2b5cba7c"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: blindspot-mirror
  namespace: openshift-hypershift-metrics
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: blindspot-mirror
subjects:
- kind: ServiceAccount
  name: control-plane-mirror
  namespace: openshift-hypershift-metrics
