# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  SystemdExporterDown.md: |
    # SystemdExporterDown

    ## Meaning

    The state of systemd's units is not being reported.

    ## Impact

    Restarts of units go unnoticed there.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=systemd_exporter` with your inventory. It names the pod and the cause.

    ## Mitigation

    Follow the fix that it prints. `ansible-playbook blindspot.openshift.reconcile` puts missing objects back.
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "5de5adf78f9662d77550c502541a341c"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-PjMMf2iuwupa1_y7oBoUc7pS9vCLz47K3i8obO98gWA-v1
  name: blindspot-systemd-exporter-runbooks
  namespace: openshift-systemd-exporter
