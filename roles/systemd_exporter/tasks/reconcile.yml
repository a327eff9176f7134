---
- name: Bring what is installed up to date with the cluster
  ansible.builtin.import_tasks: main.yml
  vars:
    __blindspot_operation: reconcile
