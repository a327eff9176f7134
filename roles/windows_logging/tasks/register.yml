---
- name: Register the nodes that succeeded, and wait for their data
  blindspot.openshift.windows_register:
    role: windows_logging
    jobs: "{{ query('blindspot.openshift.jobs', '__windows_logging_program', '__windows_logging_plan') }}"
    prepared: "{{ __windows_logging_result.changes_by_cluster }}"
    is_last_batch: "{{ ansible_play_hosts[-1] in ansible_play_batch }}"
  register: __windows_logging_result
  run_once: true
