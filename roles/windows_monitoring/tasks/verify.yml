---
- name: Find what is broken
  ansible.builtin.import_tasks: findings.yml

- name: Fail if the cluster cannot be asked
  ansible.builtin.import_tasks: refuse.yml

- name: Fail if a hop is broken
  ansible.builtin.fail:
    msg: "{{ __windows_monitoring_result.problems[inventory_hostname] }}"
  when: inventory_hostname in __windows_monitoring_result.problems | default([])
