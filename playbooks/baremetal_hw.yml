---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: install, __blindspot_only_role: baremetal_hw}

- name: Report bare-metal hardware, and alert when it changes
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: baremetal_hw, __blindspot_step: main}
  tags: [baremetal_hw]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
