---
- name: Read the record
  ansible.builtin.import_tasks: preflight.yml

- name: Look at the exporter
  blindspot.openshift.windows_monitoring_node:
    run: "{{ __windows_monitoring_input.run }}"
    job: "{{ __windows_monitoring_plan.jobs[inventory_hostname] }}"
  register: __windows_monitoring_node
