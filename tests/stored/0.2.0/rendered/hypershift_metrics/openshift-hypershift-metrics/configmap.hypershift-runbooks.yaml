# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  ControlPlaneMirrorDown.md: |
    # ControlPlaneMirrorDown

    ## Meaning

    Replaced control-plane pods are not scraped.

    ## Impact

    Pods that are replaced, and certificates that are renewed, drop out of monitoring and telemetry.

    ## Diagnosis

    Read `oc -n openshift-hypershift-metrics logs deployment/hypershift-mirror`.

    ## Mitigation

    Remove that cause. If the log shows none, delete the pod.
  ControlPlaneMirrorStale.md: |
    # ControlPlaneMirrorStale

    ## Meaning

    The addresses or certificates of a control plane are not being refreshed.

    ## Impact

    That plane's replaced pods and renewed certificates drop out of monitoring and telemetry.

    ## Diagnosis

    Read `oc -n openshift-hypershift-metrics logs deployment/hypershift-mirror`.

    ## Mitigation

    If the hosted cluster has been deleted, run `ansible-playbook blindspot.openshift.reconcile`. Otherwise: Remove that cause. If the log shows none, delete the pod.
  ControlPlaneNotAdopted.md: |
    # ControlPlaneNotAdopted

    ## Meaning

    A hosted control plane's metrics are not collected.

    ## Impact

    Red Hat gets only a part of its telemetry, because its recording rules are missing.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=hypershift_metrics` with your inventory. The hop `adoption` says why.

    ## Mitigation

    Run `ansible-playbook blindspot.openshift.reconcile`. If the rulebook `follow` should have done that, read its output.
  ControlPlaneTelemetryFailing.md: |
    # ControlPlaneTelemetryFailing

    ## Meaning

    The hosted control planes' metrics do not reach their receiver.

    ## Impact

    The receiver has a gap for every hosted cluster. After about two hours, the samples cannot be sent later.

    ## Diagnosis

    Run `ansible-playbook blindspot.openshift.verify -e blindspot_roles=hypershift_metrics` with your inventory. Its fix names the log that has the receiver's answer.

    ## Mitigation

    Mend the receiver, the proxy or the credentials. After a change of the pull secret, run `ansible-playbook blindspot.openshift.reconcile`.
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "2e4dbc092890b3e138e1015d1a696741"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: hypershift-runbooks
  namespace: openshift-hypershift-metrics
