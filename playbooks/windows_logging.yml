---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: install, __blindspot_only_role: windows_logging}

- name: Check the input
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: check}
  tags: [windows_logging]

- name: Ship Windows logs to the cluster's log store
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: apply}
  tags: [windows_logging]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
