---
- name: Take the changes out of the baseline
  blindspot.openshift.baremetal_hw_accept:
    hosts: "{{ baremetal_hw_accept_hosts | default(omit) }}"
    components: "{{ baremetal_hw_accept_components | default(omit) }}"
    reset: "{{ baremetal_hw_accept_reset | default(omit) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    journal: "{{ __blindspot_step is defined }}"
