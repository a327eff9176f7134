# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: c125b517fe092710bb8fe4da29b0e0c9
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: metal3-daemon
  namespace: openshift-baremetal-hw-reports
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: metal3-daemon
subjects:
- kind: ServiceAccount
  name: metal3-daemon
  namespace: openshift-machine-api
