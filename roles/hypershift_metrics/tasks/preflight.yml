---
- name: Find the control planes and check permissions
  blindspot.openshift.hypershift_metrics_cluster:
    step: plan
  register: __hypershift_metrics_plan
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
