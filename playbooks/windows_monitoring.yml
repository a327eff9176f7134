---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: install, __blindspot_only_role: windows_monitoring}

- name: Check the input
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: check}
  tags: [windows_monitoring]

- name: Bring Windows nodes into cluster monitoring
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: apply}
  tags: [windows_monitoring]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
