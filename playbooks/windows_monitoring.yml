---
- name: Bring Windows nodes into cluster monitoring
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: install
    __blindspot_role: windows_monitoring
