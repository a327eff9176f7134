---
# An account for the playbook reconcile and the rulebook follow. Leave out the rules of the roles that you do not use.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ServiceAccount
    metadata: {name: blindspot-reconcile, namespace: openshift-config}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: blindspot-reconcile}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: blindspot-reconcile}
    subjects:
      - {kind: ServiceAccount, name: blindspot-reconcile, namespace: openshift-config}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: blindspot-reconcile}
    rules:
      # Every role: its record, its own objects, and the wait for its data.
      - apiGroups: [config.openshift.io]
        resources: [clustermonitorings, clusterversions, consoles, infrastructures, networks, proxies]
        verbs: [get]
      - apiGroups: [""]
        resources: [nodes, pods]
        verbs: [get, list, watch]
      - apiGroups: [""]
        resources: [configmaps]
        verbs: [update]
      - apiGroups: [""]
        resources: [configmaps, endpoints, namespaces, secrets, serviceaccounts, services]
        verbs: [get, list, watch, create, patch, delete]
      - apiGroups: [monitoring.coreos.com]
        resources: [prometheusrules, servicemonitors]
        verbs: [get, list, watch, create, patch, delete]
      - apiGroups: [rbac.authorization.k8s.io]
        resources: [roles, rolebindings, clusterroles, clusterrolebindings]
        verbs: [get, list, create, patch, delete]
      - apiGroups: [apps]
        resources: [deployments, daemonsets]
        verbs: [get, list, create, patch, delete]
      - apiGroups: [networking.k8s.io]
        resources: [networkpolicies]
        verbs: [get, list, create, patch, delete]
      # What the roles grant to Prometheus and to the mirror. Kubernetes lets an account grant only what it has.
      - apiGroups: [discovery.k8s.io]
        resources: [endpointslices]
        verbs: [get, list, watch]
      - apiGroups: [""]
        resources: [endpoints/restricted]
        verbs: [create]
      # Our programs in pods may read the cluster's client CA.
      - apiGroups: [rbac.authorization.k8s.io]
        resources: [roles]
        resourceNames: [extension-apiserver-authentication-reader]
        verbs: [bind]
      # windows_logging and baremetal_hw, from OpenShift 4.17: their policies.
      - apiGroups: [admissionregistration.k8s.io]
        resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
        verbs: [get, list, create, patch, delete]
      # One run at a time changes a role or a Windows node.
      - apiGroups: [coordination.k8s.io]
        resources: [leases]
        verbs: [get, create, update, patch, delete]
      # systemd_exporter and baremetal_hw: their pods' SCC, and the rollout past a node that is NotReady.
      - apiGroups: [security.openshift.io]
        resources: [securitycontextconstraints]
        resourceNames: [privileged]
        verbs: [use]
      - apiGroups: [""]
        resources: [pods]
        verbs: [delete]
      - apiGroups: [apps]
        resources: [controllerrevisions]
        verbs: [list]
      # windows_logging
      - apiGroups: [""]
        resources: [serviceaccounts/token]
        verbs: [create]
      - apiGroups: [""]
        resources: [events]
        verbs: [get, list, watch]
      - apiGroups: [observability.openshift.io]
        resources: [clusterlogforwarders]
        verbs: [list, watch]
      - apiGroups: [loki.grafana.com]
        resources: [lokistacks]
        verbs: [get]
      - apiGroups: [loki.grafana.com]
        resources: [application, audit, infrastructure]
        resourceNames: [logs]
        verbs: [create]
      - apiGroups: [route.openshift.io]
        resources: [routes]
        verbs: [get, list]
      - apiGroups: [operators.coreos.com]
        resources: [clusterserviceversions]
        verbs: [list]
      # hypershift_metrics
      - apiGroups: [hypershift.openshift.io]
        resources: [hostedclusters, nodepools]
        verbs: [get, list, watch]
      - apiGroups: [monitoring.coreos.com, monitoring.rhobs]
        resources: [alertmanagerconfigs, podmonitors, probes, prometheuses, servicemonitors]
        verbs: [get, list, watch]
      - apiGroups: [multicluster.openshift.io]
        resources: [multiclusterengines]
        verbs: [list]
      # hypershift_metrics, in the mode managed with an operator
      - apiGroups: [monitoring.coreos.com, monitoring.rhobs]
        resources: [podmonitors, prometheusagents, servicemonitors]
        verbs: [get, list, create, patch, delete]
      # baremetal_hw
      - apiGroups: [metal3.io]
        resources: [baremetalhosts, hardwaredata, provisionings]
        verbs: [get, list, watch]
      - apiGroups: [machine.openshift.io]
        resources: [machines]
        verbs: [list, watch]
      # baremetal_hw, only with baremetal_hw_update_hosts
      - apiGroups: [metal3.io]
        resources: [baremetalhosts, hardwaredata]
        verbs: [patch]

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: blindspot-ask-prometheus}
    rules:
      - apiGroups: [""]
        resources: [pods/portforward]
        verbs: [get, create]

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: blindspot-reconcile, namespace: openshift-monitoring}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: blindspot-ask-prometheus}
    subjects:
      - {kind: ServiceAccount, name: blindspot-reconcile, namespace: openshift-config}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: blindspot-reconcile, namespace: openshift-user-workload-monitoring}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: blindspot-ask-prometheus}
    subjects:
      - {kind: ServiceAccount, name: blindspot-reconcile, namespace: openshift-config}
