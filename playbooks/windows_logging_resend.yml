---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: resend, __blindspot_only_role: windows_logging}

- name: Send the log records that were set aside again
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: resend}
  tags: [windows_logging]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
