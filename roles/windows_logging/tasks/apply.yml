---
# For our playbooks, which have planned before and report refusals at their end.
- name: Prepare the cluster
  ansible.builtin.import_tasks: prepare.yml

- name: Work on the node
  ansible.builtin.import_tasks: node.yml

- name: Register the nodes
  ansible.builtin.import_tasks: register.yml
