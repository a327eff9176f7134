---
- name: Bring the exporter to its state
  blindspot.openshift.win_exporter:
    job: "{{ __windows_monitoring_plan.job }}"
  register: __windows_monitoring_program
  when: __windows_monitoring_plan.contacts_node
