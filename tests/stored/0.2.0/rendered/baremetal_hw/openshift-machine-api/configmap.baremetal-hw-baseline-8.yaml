# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "5292d7b0d83cb767b9f7783cbc0ccc63"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
    blindspot.openshift/hardware-baseline: 'true'
  name: baremetal-hw-baseline-8
  namespace: openshift-machine-api
