# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  WindowsLogBufferFilling.md: |
    # WindowsLogBufferFilling

    ## Meaning

    A Windows node's log buffer is over half full.

    ## Impact

    When it is full, reading pauses for all outputs, or this one's records are dropped if it is `AtMostOnce`.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=windows_logging` with your inventory. If delivery works, the node writes more than the store takes.

    ## Mitigation

    Mend the store, raise its limits, drop noisy lines, or raise `windows_logging_buffer_limit_mib`.
  WindowsLogCollectorDown.md: |
    # WindowsLogCollectorDown

    ## Meaning

    A Windows node's log collector cannot be scraped.

    ## Impact

    If fluentd has stopped, no logs leave the node. Lines wait in their files, and are lost if those are deleted meanwhile.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=windows_logging` with your inventory. It tells a stopped service from a firewall. fluentd's own log is in `C:\Program Files\blindspot\windows_logging\state\log` on the node.

    ## Mitigation

    Run `ansible-playbook blindspot.openshift.reconcile`, which starts the service and follows a new address.
  WindowsLogCredentialExpiring.md: |
    # WindowsLogCredentialExpiring

    ## Meaning

    A certificate with which a Windows node delivers logs expires within two weeks.

    ## Impact

    Once it has expired, delivery fails.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=windows_logging` with your inventory. The hop `certificate` has the date, and tells whether the cluster has a newer one.

    ## Mitigation

    Renew it where it comes from, and run `ansible-playbook blindspot.openshift.reconcile`. Give it again if it came from a variable.
  WindowsLogDeliveryFailing.md: |
    # WindowsLogDeliveryFailing

    ## Meaning

    A Windows node cannot deliver its logs.

    ## Impact

    Records wait in the node's buffer. Nothing is lost until that is full.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=windows_logging` with your inventory. The hop `delivery` has the store's answer.

    ## Mitigation

    Mend the store or the way to it. After a change of its address or certificates, run `ansible-playbook blindspot.openshift.reconcile`.
  WindowsLogReadingPaused.md: |
    # WindowsLogReadingPaused

    ## Meaning

    A Windows node does not read its logs.

    ## Impact

    Lines wait in their files, and are lost if those are deleted meanwhile.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=windows_logging` with your inventory. The cause is a full buffer or a full disk. fluentd's own log is in `C:\Program Files\blindspot\windows_logging\state\log` on the node.

    ## Mitigation

    Mend the failing output, or free some space. Reading then resumes by itself.
  WindowsLogRecordsLost.md: |
    # WindowsLogRecordsLost

    ## Meaning

    Some of a Windows node's log records will not arrive.

    ## Impact

    The store lacks those records. Those that were set aside are in `rejected.jsonl` on the node.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=windows_logging` with your inventory. The hops `lost` and `rejected` have the latest reason.

    ## Mitigation

    Remove that cause. The alert ends 15 minutes after the last loss.
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "4756fd0ee607efd2f39e373e13173a7a"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-q0CoewrpfWz5fh_5sk4D9ZfZRgia1lYbDR1NoWtnwkg-v1
  name: windows-logging-runbooks
  namespace: openshift-windows-logging
