---
- name: Move what is installed up to this release
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: upgrade
    __blindspot_rolling: true
