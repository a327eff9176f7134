---
- name: Read how the host was installed
  ansible.builtin.import_tasks: plan.yml
  vars:
    __blindspot_operation: verify

- name: Write a log line and find it in the store
  blindspot.openshift.windows_logging_drill:
    job: "{{ __windows_logging_plan.job }}"
