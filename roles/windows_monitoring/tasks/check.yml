---
- name: Plan each host's job
  ansible.builtin.import_tasks: plan.yml

- name: Check the jobs together, and the permissions
  blindspot.openshift.windows_prepare:
    jobs: "{{ query('blindspot.openshift.jobs', '__windows_monitoring_plan') }}"
    validate_only: true
  run_once: true
