---
- name: Update or remove the cluster's side, without its nodes
  blindspot.openshift.windows_register:
    role: windows_logging
    state: "{{ 'current' if __blindspot_operation == 'reconcile' else 'absent' }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    forget_nodes: "{{ blindspot_forget_nodes | default(omit) }}"
    objects: "{{ blindspot_objects | default(omit) }}"
    wait: "{{ blindspot_wait | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    journal: "{{ __blindspot_step is defined }}"
