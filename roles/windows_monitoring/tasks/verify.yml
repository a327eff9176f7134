---
- name: Find what is broken
  ansible.builtin.import_tasks: findings.yml

- name: Fail if a hop is broken
  ansible.builtin.fail:
    msg: "{{ __windows_monitoring_findings.problem }}"
  when: __windows_monitoring_findings.problem != ''
