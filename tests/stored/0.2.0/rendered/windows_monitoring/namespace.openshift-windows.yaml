# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    argocd.argoproj.io/sync-wave: "-1"
    blindspot.openshift/digest: "54362bcd07fa940e13f06a5457357aae"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-acIwea1_kydzmGzIU2ckRH7jz3m_IlDTcLnOazK0U0Q-v1
    openshift.io/cluster-monitoring: 'true'
  name: openshift-windows
