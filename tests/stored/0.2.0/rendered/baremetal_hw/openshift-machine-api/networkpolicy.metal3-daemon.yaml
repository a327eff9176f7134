# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "0d3f06e5e8c93ccc094f7c09d190b930"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: metal3-daemon
  namespace: openshift-machine-api
spec:
  ingress:
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: openshift-monitoring
    ports:
    - port: 9769
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/name: metal3-daemon
  policyTypes:
  - Ingress
