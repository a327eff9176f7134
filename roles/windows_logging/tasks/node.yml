---
- name: Render fluentd's configuration on the controller
  blindspot.openshift.fluentd_config:
    job: "{{ __windows_logging_plan.job }}"
  register: __windows_logging_config
  when: __windows_logging_plan.configures_node

- name: Bring fluentd to its state
  blindspot.openshift.win_fluentd:
    job: "{{ __windows_logging_plan.job }}"
    src: "{{ __windows_logging_config.dest | default(omit) }}"
  register: __windows_logging_program
  when: __windows_logging_plan.contacts_node
