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
    jobs: "{{ query('blindspot.openshift.jobs', '__windows_monitoring_program', '__windows_monitoring_plan') }}"
  register: __windows_monitoring_result
  run_once: true
