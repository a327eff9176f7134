# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  runbook.md: |
    # Runbook: bare-metal hardware alerts

    All are warnings. The playbook `blindspot.openshift.verify` names the first broken hop and its fix.

    ## BareMetalHardwareChanged

    **Meaning.** A part of the server `host` was added, removed, replaced or modified. `part`, `old` and `new` say
    which and how. `source="live"` comes from the running node, and `source="inspection"` from the host's record.

    **Impact.** None from planned work. Otherwise a part may have failed or been taken.

    **Diagnosis.** Compare with your maintenance records, and open the dashboard *Bare Metal / Hardware*. For a part
    that went, read the BMC's event log and `oc adm node-logs NODE`.

    **Mitigation.** Repair the server, or accept the change. A repair is a change too. Unless accepted, the alert
    ends after `baremetal_hw_alert_duration`.

        ansible-playbook blindspot.openshift.baremetal_hw_accept -e baremetal_hw_accept_hosts=HOST

    If the address is one that moves between nodes, add it to `baremetal_hw_ignored_addresses` and run
    the playbook `blindspot.openshift.baremetal_hw`.

    ## BareMetalHardwareCollectorDown

    **Meaning.** Prometheus cannot scrape the collector, or the collector cannot follow the API server.

    **Impact.** No new change alerts until it is back. Then it compares with the stored baseline.

    **Diagnosis.**

        oc -n openshift-machine-api describe deployment baremetal-hw-collector
        oc -n openshift-machine-api logs deployment/baremetal-hw-collector

    **Mitigation.** Run the playbook `blindspot.openshift.baremetal_hw` again, which restores the collector's
    objects and permissions.

    ## BareMetalHardwareDaemonDown

    **Meaning.** The Node `node` is ready, but its `metal3-daemon` does not report.

    **Impact.** That node's live data is stale, and its changes go unnoticed until the daemon is back.

    **Diagnosis.** Find the pod and read its log.

        oc -n openshift-machine-api get pods -l app.kubernetes.io/name=metal3-daemon -o wide

    **Mitigation.** If its port is taken or blocked, set `baremetal_hw_daemon_port`. Then run
    the playbook `blindspot.openshift.baremetal_hw` again.

    ## BareMetalHardwareBaselineUnreadable

    **Meaning.** The ConfigMap `configmap` in `openshift-machine-api`, a sixteenth of the baseline, cannot be read.

    **Impact.** Its hosts are still listed, but not compared. The collector does not touch it.

    **Mitigation.** By `reason`:

    - `newer_format`: a newer release wrote it. Run that release's `blindspot.openshift.upgrade` with
      `-e blindspot_roles=baremetal_hw`.
    - `missing`: restore it from a backup, or run the playbook `blindspot.openshift.baremetal_hw`, which makes an empty one.
    - `damaged`: restore it from a backup, or reset it. Its hosts' present hardware then becomes their baseline.

          ansible-playbook blindspot.openshift.baremetal_hw_accept -e baremetal_hw_accept_reset=true

    ## BareMetalHardwareBaselineUnsaved

    **Meaning.** The API server refuses the collector's writes to the ConfigMap `configmap`.

    **Impact.** Changes still alert, but cannot be accepted, and a restart loses the history of new hosts.

    **Diagnosis.** The collector's log has the server's answer.

    **Mitigation.** Remove the cause, such as a webhook or a changed Role. The playbook
    `blindspot.openshift.baremetal_hw` restores the Role.
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: f00cbc52d35ee9ad54a67f960b851acf
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: baremetal-hw-runbook
  namespace: openshift-machine-api
