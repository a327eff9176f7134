---
- name: Change the nodes of windows_monitoring
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: apply}
  tags: [windows_monitoring]

- name: Change the nodes of windows_logging
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: apply}
  tags: [windows_logging]
