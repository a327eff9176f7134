# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: b3ea8b42f72ca9e6e9f5014852d1db6b
    service.beta.openshift.io/serving-cert-secret-name: baremetal-hw-collector-tls
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: baremetal-hw-collector
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: baremetal-hw-collector
  namespace: openshift-machine-api
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 8443
  selector:
    app.kubernetes.io/name: baremetal-hw-collector
