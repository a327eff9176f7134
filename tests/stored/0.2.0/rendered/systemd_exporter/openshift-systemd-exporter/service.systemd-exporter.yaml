# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "8be76d407a5b30747bd029c35ac9d43d"
    service.beta.openshift.io/serving-cert-secret-name: systemd-exporter-tls
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: systemd-exporter
    applyset.kubernetes.io/part-of: applyset-PjMMf2iuwupa1_y7oBoUc7pS9vCLz47K3i8obO98gWA-v1
  name: systemd-exporter
  namespace: openshift-systemd-exporter
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 8443
  selector:
    app.kubernetes.io/name: systemd-exporter
