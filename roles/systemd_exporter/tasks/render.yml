---
- name: Write the objects into a folder
  ansible.builtin.import_tasks: main.yml
  vars:
    __blindspot_operation: render
