---
- name: Move what is installed down to this release
  ansible.builtin.import_tasks: main.yml
  vars:
    __blindspot_operation: downgrade
