---
- name: Plan each host's job
  ansible.builtin.import_tasks: plan.yml

- name: Prepare the cluster
  ansible.builtin.import_tasks: prepare.yml

- name: Stop before the first change to a node
  ansible.builtin.import_tasks: refuse.yml

- name: Work on the node
  ansible.builtin.import_tasks: node.yml

- name: Register the nodes
  ansible.builtin.import_tasks: register.yml

- name: Fail if no data arrives
  ansible.builtin.import_tasks: refuse.yml
