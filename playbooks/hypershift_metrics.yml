---
- name: Collect hosted control planes' metrics
  ansible.builtin.import_playbook: plays/change.yml
  vars:
    __blindspot_operation: install
    __blindspot_role: hypershift_metrics
