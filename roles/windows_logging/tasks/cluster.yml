---
# The cluster's part of `verify`, and all of `uninstall` when the inventory has no Windows host.
- name: Read the variables
  blindspot.openshift.role_input:
    role: windows_logging
  register: __windows_logging_input
  run_once: true

- name: Work on the cluster alone
  blindspot.openshift.windows_logging_cluster:
    step: "{{ 'verify' if __blindspot_operation == 'verify' else 'forget' }}"
    run: "{{ __windows_logging_input.run }}"
    jobs: >-
      {{ ansible_play_batch | map('extract', hostvars) | selectattr('__windows_logging_node.job', 'defined')
         | map(attribute='__windows_logging_node.job') }}
  register: __windows_logging_result
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
