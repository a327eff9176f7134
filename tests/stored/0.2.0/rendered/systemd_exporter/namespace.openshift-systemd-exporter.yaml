# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    argocd.argoproj.io/sync-wave: "-1"
    blindspot.openshift/digest: e99f0a5f5b7e0da38532f51fee93b552
    openshift.io/node-selector: ""
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-PjMMf2iuwupa1_y7oBoUc7pS9vCLz47K3i8obO98gWA-v1
    openshift.io/cluster-monitoring: 'true'
    pod-security.kubernetes.io/audit: privileged
    pod-security.kubernetes.io/enforce: privileged
    pod-security.kubernetes.io/warn: privileged
    security.openshift.io/scc.podSecurityLabelSync: 'false'
  name: openshift-systemd-exporter
