---
- name: Check where this runs
  ansible.builtin.import_playbook: ../in_lab.yml

- name: Onboard one node
  hosts: win-a
  gather_facts: false
  roles:
    - blindspot.openshift.windows_logging
