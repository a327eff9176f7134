---
- name: Follow each signal to its store, and change nothing
  ansible.builtin.import_playbook: plays/findings.yml
  vars:
    __blindspot_operation: verify
