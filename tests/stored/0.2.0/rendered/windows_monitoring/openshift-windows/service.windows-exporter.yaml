# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: ee7dd71a34af0da4a55521ce5392e80f
    service.beta.openshift.io/serving-cert-secret-name: windows-exporter-tls
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: windows-exporter
    applyset.kubernetes.io/part-of: applyset-acIwea1_kydzmGzIU2ckRH7jz3m_IlDTcLnOazK0U0Q-v1
  name: windows-exporter
  namespace: openshift-windows
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 9182
    protocol: TCP
  - name: https-metrics
    port: 9183
    protocol: TCP
