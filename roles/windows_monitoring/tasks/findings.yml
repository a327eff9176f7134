---
- name: Read how the host was installed
  ansible.builtin.import_tasks: plan.yml
  vars:
    __blindspot_operation: verify

- name: Look at the node
  ansible.builtin.import_tasks: node.yml

- name: Follow the data to its store
  blindspot.openshift.health_info:
    roles: [windows_monitoring]
    required: "{{ ['windows_monitoring'] | difference(__blindspot_optional_roles | default([])) }}"
    steps:
      - __windows_monitoring_plan
      - __windows_monitoring_program
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_monitoring_findings
