---
- name: Check input and permissions
  blindspot.openshift.baremetal_hw_cluster:
    step: plan
  register: __baremetal_hw_plan
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
