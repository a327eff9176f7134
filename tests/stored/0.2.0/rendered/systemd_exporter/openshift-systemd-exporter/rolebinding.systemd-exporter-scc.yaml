# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "0168a6592c3bd8ded176ff07d59cbaa6"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-PjMMf2iuwupa1_y7oBoUc7pS9vCLz47K3i8obO98gWA-v1
  name: systemd-exporter-scc
  namespace: openshift-systemd-exporter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: systemd-exporter-scc
subjects:
- kind: ServiceAccount
  name: systemd-exporter
  namespace: openshift-systemd-exporter
