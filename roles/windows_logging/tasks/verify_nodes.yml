---
- name: Read the record
  ansible.builtin.import_tasks: preflight.yml

- name: Look at fluentd
  blindspot.openshift.windows_logging_node:
    run: "{{ __windows_logging_input.run }}"
    job: "{{ __windows_logging_plan.jobs[inventory_hostname] }}"
  register: __windows_logging_node
