# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    argocd.argoproj.io/sync-wave: "-1"
    blindspot.openshift/digest: bcc5225ded8eadd333e8e32d70d21867
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-q0CoewrpfWz5fh_5sk4D9ZfZRgia1lYbDR1NoWtnwkg-v1
  name: windows-logging
  namespace: openshift-windows-logging
