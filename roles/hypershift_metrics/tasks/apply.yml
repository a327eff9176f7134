---
- name: Collect the control planes' metrics
  blindspot.openshift.hypershift_metrics_cluster:
    step: apply
  register: __hypershift_metrics_result
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
