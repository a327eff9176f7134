# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: f547c36ce5ca2a38f1c4264b7c30bf60
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: windows-exporter
    applyset.kubernetes.io/part-of: applyset-acIwea1_kydzmGzIU2ckRH7jz3m_IlDTcLnOazK0U0Q-v1
  name: windows-exporter
  namespace: openshift-windows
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
  - name: https-metrics
    port: 9300
    protocol: TCP
