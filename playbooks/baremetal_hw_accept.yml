---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: accept, __blindspot_only_role: baremetal_hw}

- name: Accept hardware changes
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: baremetal_hw, __blindspot_step: accept}
  tags: [baremetal_hw]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
