# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: e1c4641dc9d68be6b5a1f88f2c749f90
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
    blindspot.openshift/hardware-baseline: 'true'
  name: baremetal-hw-baseline-6
  namespace: openshift-machine-api
