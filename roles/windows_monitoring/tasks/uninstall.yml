---
- name: Remove what we made and restore what we changed
  ansible.builtin.import_tasks: main.yml
  vars:
    __blindspot_operation: uninstall
