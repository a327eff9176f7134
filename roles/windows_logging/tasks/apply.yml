---
- name: Make the tokens that the nodes need
  blindspot.openshift.windows_prepare:
    steps:
      - __windows_logging_plan
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_logging_prepared
  when: __windows_logging_plan.needs_preparing

- name: Work on the node
  ansible.builtin.import_tasks: node.yml

- name: Register the nodes that succeeded, and wait for their data
  blindspot.openshift.windows_register:
    role: windows_logging
    steps:
      - __windows_logging_plan
      - __windows_logging_prepared
      - __windows_logging_program
      - __windows_logging_outputs
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_logging_result
