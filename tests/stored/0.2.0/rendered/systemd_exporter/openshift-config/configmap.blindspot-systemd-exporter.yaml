# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  record.json: |
    {
     "format": 1,
     "release": "0.2.0",
     "state": {
      "given": {
       "units": [
        "kubelet",
        "crio"
       ]
      },
      "image": "registry.example/openshift/tools:lab",
      "mode": "daemonset",
      "undo": {},
      "units": [
       "kubelet",
       "crio"
      ],
      "upstream": null
     }
    }
kind: ConfigMap
metadata:
  annotations:
    applyset.kubernetes.io/additional-namespaces: "kube-system,openshift-systemd-exporter"
    applyset.kubernetes.io/contains-group-kinds: "ConfigMap,DaemonSet.apps,Namespace,NetworkPolicy.networking.k8s.io,PrometheusRule.monitoring.coreos.com,Role.rbac.authorization.k8s.io,RoleBinding.rbac.authorization.k8s.io,Service,ServiceAccount,ServiceMonitor.monitoring.coreos.com"
    applyset.kubernetes.io/tooling: blindspot/v0.2.0
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/objects: external
  labels:
    applyset.kubernetes.io/id: applyset-PjMMf2iuwupa1_y7oBoUc7pS9vCLz47K3i8obO98gWA-v1
  name: blindspot-systemd-exporter
  namespace: openshift-config
