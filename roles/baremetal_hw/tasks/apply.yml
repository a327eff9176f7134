---
- name: Apply the collector and the daemons
  blindspot.openshift.baremetal_hw_cluster:
    step: apply
  register: __baremetal_hw_result
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
