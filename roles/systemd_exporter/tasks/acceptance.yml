---
- name: Restart a unit of our own and find the count in Prometheus
  blindspot.openshift.systemd_exporter_acceptance:
  register: __systemd_exporter_result
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"

- name: Say what was seen
  ansible.builtin.debug:
    msg: "systemd_exporter: {{ __systemd_exporter_result.summary.lines[0] }}"
  run_once: true
