---
- name: Follow the data to its store
  blindspot.openshift.health_info:
    roles: [hypershift_metrics]
    required: [hypershift_metrics]
    objects: "{{ blindspot_objects | default(omit) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __hypershift_metrics_findings

- name: Fail if a hop is broken
  ansible.builtin.fail:
    msg: "{{ __hypershift_metrics_findings.problem }}"
  when: __hypershift_metrics_findings.problem != ''
