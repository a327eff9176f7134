# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- baremetal_hw
- hypershift_metrics
- systemd_exporter
- windows_logging
- windows_monitoring
