---
- name: Check the input and the permissions
  ansible.builtin.import_tasks: preflight.yml

- name: Make the changes
  ansible.builtin.import_tasks: apply.yml
