# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "0c849b0e18bb638db449ceda062563ef"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: baremetal-hw-collector
  namespace: openshift-machine-api
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - baremetal-hw-baseline-0
  - baremetal-hw-baseline-1
  - baremetal-hw-baseline-2
  - baremetal-hw-baseline-3
  - baremetal-hw-baseline-4
  - baremetal-hw-baseline-5
  - baremetal-hw-baseline-6
  - baremetal-hw-baseline-7
  - baremetal-hw-baseline-8
  - baremetal-hw-baseline-9
  - baremetal-hw-baseline-a
  - baremetal-hw-baseline-b
  - baremetal-hw-baseline-c
  - baremetal-hw-baseline-d
  - baremetal-hw-baseline-e
  - baremetal-hw-baseline-f
  resources:
  - configmaps
  verbs:
  - get
  - patch
