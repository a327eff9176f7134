# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: e1e707df740387514295354f16cbd236
    service.beta.openshift.io/serving-cert-secret-name: metal3-daemon-tls
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: metal3-daemon
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: metal3-daemon
  namespace: openshift-machine-api
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 9769
  selector:
    app.kubernetes.io/name: metal3-daemon
