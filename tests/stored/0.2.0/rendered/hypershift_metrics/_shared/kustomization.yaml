# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- hypershift.deployment.operator.yaml
- namespace.clusters-alpha.yaml
- namespace.clusters-beta.yaml
