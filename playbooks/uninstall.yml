---
- name: Remove what we made and restore what we changed
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: uninstall
