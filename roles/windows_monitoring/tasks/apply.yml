---
- name: Ask the service CA for a certificate
  blindspot.openshift.windows_prepare:
    steps:
      - __windows_monitoring_plan
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_monitoring_prepared
  when: __windows_monitoring_plan.needs_preparing

- name: Work on the node
  ansible.builtin.import_tasks: node.yml

- name: Register the nodes that succeeded, and wait for their data
  blindspot.openshift.windows_register:
    role: windows_monitoring
    steps:
      - __windows_monitoring_plan
      - __windows_monitoring_prepared
      - __windows_monitoring_program
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_monitoring_result
