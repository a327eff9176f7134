---
- name: Report bare-metal hardware, and alert when it changes
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: install
    __blindspot_role: baremetal_hw
