# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: fc452a8c63d44056b0686bf465feda2d
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: baremetal-hw-collector
  namespace: openshift-machine-api
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: baremetal-hw-collector
subjects:
- kind: ServiceAccount
  name: baremetal-hw-collector
  namespace: openshift-machine-api
