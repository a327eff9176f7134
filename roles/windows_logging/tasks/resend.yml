---
- name: Pass the records that were set aside through the filters in force
  blindspot.openshift.windows_logging_resend:
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    journal: "{{ __blindspot_step is defined }}"
