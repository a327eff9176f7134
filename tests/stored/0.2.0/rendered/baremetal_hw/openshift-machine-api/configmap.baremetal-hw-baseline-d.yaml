# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: b3047f60f8cd10c26ea59a4f35dbe825
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
    blindspot.openshift/hardware-baseline: 'true'
  name: baremetal-hw-baseline-d
  namespace: openshift-machine-api
