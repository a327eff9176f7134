---
- name: Move what is installed up to this release
  ansible.builtin.import_tasks: main.yml
  vars:
    __blindspot_operation: upgrade
