# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- kube-system/rolebinding.blindspot_openshift-systemd-exporter_systemd-exporter.yaml
- namespace.openshift-systemd-exporter.yaml
- openshift-config/configmap.blindspot-systemd-exporter.yaml
- openshift-systemd-exporter/configmap.blindspot-systemd-exporter-runbooks.yaml
- openshift-systemd-exporter/configmap.systemd-exporter.yaml
- openshift-systemd-exporter/daemonset.systemd-exporter.yaml
- openshift-systemd-exporter/networkpolicy.systemd-exporter.yaml
- openshift-systemd-exporter/prometheusrule.blindspot-systemd-exporter-alerts.yaml
- openshift-systemd-exporter/role.prometheus-k8s.yaml
- openshift-systemd-exporter/role.systemd-exporter-scc.yaml
- openshift-systemd-exporter/rolebinding.prometheus-k8s.yaml
- openshift-systemd-exporter/rolebinding.systemd-exporter-scc.yaml
- openshift-systemd-exporter/service.systemd-exporter.yaml
- openshift-systemd-exporter/serviceaccount.systemd-exporter.yaml
- openshift-systemd-exporter/servicemonitor.systemd-exporter.yaml
