---
# For our playbooks, which have planned before and report refusals at their end.
- name: Prepare the cluster
  ansible.builtin.import_tasks: prepare.yml

- name: Work on the node
  ansible.builtin.import_tasks: node.yml
  run_once: "{{ not __windows_monitoring_result.contacts_nodes }}" # each host would get a process only to skip it

- name: Register the nodes
  ansible.builtin.import_tasks: register.yml
