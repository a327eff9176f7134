# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "55a883962a5f75f7d8d2bd3c0ba791c7"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
    blindspot.openshift/hardware-baseline: 'true'
  name: baremetal-hw-baseline-f
  namespace: openshift-machine-api
