---
- name: Make what the nodes need from their cluster
  blindspot.openshift.windows_prepare:
    jobs: "{{ query('blindspot.openshift.jobs', '__windows_monitoring_plan') }}"
  register: __windows_monitoring_result
  run_once: true
