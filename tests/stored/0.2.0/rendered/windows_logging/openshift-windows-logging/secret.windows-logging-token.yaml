# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "011805b6555b6eb6ff8f403b729a9b2f"
    kubernetes.io/service-account.name: windows-logging
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-q0CoewrpfWz5fh_5sk4D9ZfZRgia1lYbDR1NoWtnwkg-v1
  name: windows-logging-token
  namespace: openshift-windows-logging
type: kubernetes.io/service-account-token
