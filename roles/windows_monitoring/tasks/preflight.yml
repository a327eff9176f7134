---
- name: Read the variables
  blindspot.openshift.role_input:
    role: windows_monitoring
  register: __windows_monitoring_input
  any_errors_fatal: true

- name: Match hosts to Nodes and check permissions
  blindspot.openshift.windows_monitoring_cluster:
    step: plan
    run: "{{ __windows_monitoring_input.run }}"
    hosts: "{{ ansible_play_batch | map('extract', hostvars, ['__windows_monitoring_input', 'host']) }}"
  register: __windows_monitoring_plan
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
