---
# The cluster's part of `verify`, and all of `uninstall` when the inventory has no Windows host.
- name: Read the variables
  blindspot.openshift.role_input:
    role: windows_monitoring
  register: __windows_monitoring_input
  run_once: true

- name: Work on the cluster alone
  blindspot.openshift.windows_monitoring_cluster:
    step: "{{ 'verify' if __blindspot_operation == 'verify' else 'forget' }}"
    run: "{{ __windows_monitoring_input.run }}"
    jobs: >-
      {{ ansible_play_batch | map('extract', hostvars) | selectattr('__windows_monitoring_node.job', 'defined')
         | map(attribute='__windows_monitoring_node.job') }}
  register: __windows_monitoring_result
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
