# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: ecac408d6911d4456ec5c3ee7fa6b66c
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
    blindspot.openshift/hardware-baseline: 'true'
  name: baremetal-hw-baseline-2
  namespace: openshift-machine-api
