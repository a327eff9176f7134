---
- name: Ship Windows logs to the cluster's log store
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: install
    __blindspot_role: windows_logging
