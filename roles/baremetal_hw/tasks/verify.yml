---
- name: Follow the data to its store
  blindspot.openshift.health_info:
    roles: [baremetal_hw]
    required: [baremetal_hw]
    objects: "{{ blindspot_objects | default(omit) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __baremetal_hw_findings

- name: Fail if a hop is broken
  ansible.builtin.fail:
    msg: "{{ __baremetal_hw_findings.problem }}"
  when: __baremetal_hw_findings.problem != ''
