---
- name: Read the record
  ansible.builtin.import_tasks: preflight.yml

- name: Write a log line and find it in the store
  blindspot.openshift.windows_logging_node:
    step: acceptance
    run: "{{ __windows_logging_input.run }}"
    job: "{{ __windows_logging_plan.jobs[inventory_hostname] }}"
  register: __windows_logging_result
