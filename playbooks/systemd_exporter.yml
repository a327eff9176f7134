---
- name: Show restarts of systemd units in cluster monitoring
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: install
    __blindspot_role: systemd_exporter
