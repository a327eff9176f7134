---
- name: Install the roles in blindspot_roles
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: install
