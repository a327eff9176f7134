# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  record.json: |
    {
     "format": 1,
     "release": "0.2.0",
     "state": {
      "console": "",
      "given": {
       "alert_duration": 604800
      },
      "image": "registry.example/openshift/tools:lab",
      "undo": {},
      "virtual_ips": []
     }
    }
kind: ConfigMap
metadata:
  annotations:
    applyset.kubernetes.io/additional-namespaces: "kube-system,openshift-baremetal-hw-reports,openshift-config-managed,openshift-machine-api"
    applyset.kubernetes.io/contains-group-kinds: "ClusterRole.rbac.authorization.k8s.io,ClusterRoleBinding.rbac.authorization.k8s.io,ConfigMap,DaemonSet.apps,Deployment.apps,Namespace,NetworkPolicy.networking.k8s.io,PrometheusRule.monitoring.coreos.com,Role.rbac.authorization.k8s.io,RoleBinding.rbac.authorization.k8s.io,Service,ServiceAccount,ServiceMonitor.monitoring.coreos.com"
    applyset.kubernetes.io/tooling: blindspot/v0.2.0
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/objects: external
  labels:
    applyset.kubernetes.io/id: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: blindspot-baremetal-hw
  namespace: openshift-config
