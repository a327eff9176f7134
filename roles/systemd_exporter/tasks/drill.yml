---
- name: Restart a unit of our own and find the count in Prometheus
  blindspot.openshift.systemd_exporter_drill:
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    journal: "{{ __blindspot_step is defined }}"
