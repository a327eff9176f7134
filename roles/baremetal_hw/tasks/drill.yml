---
- name: Swap a disk in a host object of our own, and wait for the alert
  blindspot.openshift.baremetal_hw_drill:
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    journal: "{{ __blindspot_step is defined }}"
