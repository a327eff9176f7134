---
- name: Choose the mode and check permissions
  blindspot.openshift.systemd_exporter_cluster:
    step: plan
  register: __systemd_exporter_plan
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
