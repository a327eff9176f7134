# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.openshift-windows.yaml
- openshift-windows/configmap.windows-exporter-runbooks.yaml
- openshift-windows/endpoints.windows-exporter.yaml
- openshift-windows/prometheusrule.windows-exporter-alerts.yaml
- openshift-windows/prometheusrule.windows-exporter.yaml
- openshift-windows/role.prometheus-k8s.yaml
- openshift-windows/rolebinding.prometheus-k8s.yaml
- openshift-windows/service.windows-exporter.yaml
- openshift-windows/servicemonitor.windows-exporter.yaml
