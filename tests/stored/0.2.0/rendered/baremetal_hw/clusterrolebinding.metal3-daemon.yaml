# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "6cc6d17e420dfbf830e65c80b84dd828"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: metal3-daemon
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: metal3-daemon
subjects:
- kind: ServiceAccount
  name: metal3-daemon
  namespace: openshift-machine-api
