---
- name: Follow the series to Prometheus
  blindspot.openshift.systemd_exporter_cluster:
    step: verify
  register: __systemd_exporter_result
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
