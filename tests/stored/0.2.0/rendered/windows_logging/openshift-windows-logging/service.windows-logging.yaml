# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "9026422c4f8ffd8ce3a55ac921102d8e"
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: windows-logging
    applyset.kubernetes.io/part-of: applyset-q0CoewrpfWz5fh_5sk4D9ZfZRgia1lYbDR1NoWtnwkg-v1
  name: windows-logging
  namespace: openshift-windows-logging
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 9183
    protocol: TCP
