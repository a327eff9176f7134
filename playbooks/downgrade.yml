---
- name: Move what is installed down to this release
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: downgrade
    __blindspot_rolling: true
