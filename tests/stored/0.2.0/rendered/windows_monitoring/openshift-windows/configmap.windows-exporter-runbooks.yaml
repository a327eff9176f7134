# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  WindowsExporterDown.md: |
    # WindowsExporterDown

    ## Meaning

    A Windows node's exporter cannot be scraped.

    ## Impact

    The console has no graphs for the node and its pods, and no alert about it can fire.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=windows_monitoring` with your inventory. It tells a stopped service from a firewall, a changed address and an expired certificate.

    ## Mitigation

    Run `ansible-playbook blindspot.openshift.reconcile`, which starts the service and follows a new address.
  WindowsNodeNotMonitored.md: |
    # WindowsNodeNotMonitored

    ## Meaning

    A Windows node sends no metrics.

    ## Impact

    The console has no graphs for the node and its pods, and no alert about it can fire.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=windows_monitoring` with your inventory. That also follows the exporter of the Windows Machine Config Operator.

    ## Mitigation

    Add the node to the inventory, and run `ansible-playbook blindspot.openshift.reconcile`.
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "260d2690cb9e3c647ce56d1af1b93e41"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-acIwea1_kydzmGzIU2ckRH7jz3m_IlDTcLnOazK0U0Q-v1
  name: windows-exporter-runbooks
  namespace: openshift-windows
