---
- name: Plan each host's job
  ansible.builtin.import_tasks: plan.yml

- name: Check the jobs together, and the permissions
  blindspot.openshift.windows_prepare:
    validate_only: true
    steps:
      - __windows_logging_node
      - __windows_logging_plan
      - __windows_logging_outputs
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_logging_result
