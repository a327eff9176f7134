# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- clusterrole.blindspot-windows-logging.yaml
- clusterrolebinding.blindspot-windows-logging.yaml
- namespace.openshift-windows-logging.yaml
- openshift-windows-logging/configmap.windows-logging-runbooks.yaml
- openshift-windows-logging/endpoints.windows-logging.yaml
- openshift-windows-logging/prometheusrule.windows-logging-alerts.yaml
- openshift-windows-logging/role.prometheus-k8s.yaml
- openshift-windows-logging/rolebinding.prometheus-k8s.yaml
- openshift-windows-logging/secret.windows-logging-token.yaml
- openshift-windows-logging/service.windows-logging.yaml
- openshift-windows-logging/serviceaccount.windows-logging.yaml
- openshift-windows-logging/servicemonitor.windows-logging.yaml
