---
- name: Read the variables
  blindspot.openshift.role_input:
    role: windows_logging
  register: __windows_logging_input
  any_errors_fatal: true

- name: Match hosts to Nodes and check permissions
  blindspot.openshift.windows_logging_cluster:
    step: plan
    run: "{{ __windows_logging_input.run }}"
    hosts: "{{ ansible_play_batch | map('extract', hostvars, ['__windows_logging_input', 'host']) }}"
  register: __windows_logging_plan
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"

- name: Check the certificates and the store
  blindspot.openshift.windows_logging_node:
    step: preflight
    run: "{{ __windows_logging_input.run }}"
    job: "{{ __windows_logging_plan.jobs[inventory_hostname] }}"
  any_errors_fatal: true
