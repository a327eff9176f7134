# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "3323753c3df1c337579e03f502160809"
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: windows-logging
    applyset.kubernetes.io/part-of: applyset-q0CoewrpfWz5fh_5sk4D9ZfZRgia1lYbDR1NoWtnwkg-v1
  name: windows-logging
  namespace: openshift-windows-logging
subsets:
- addresses:
  - ip: "192.0.2.10"
    targetRef:
      kind: Node
      name: win-a
  - ip: "192.0.2.11"
    targetRef:
      kind: Node
      name: win-b
  ports:
  - name: metrics
    port: 9183
    protocol: TCP
