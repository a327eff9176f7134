---
- name: Check where this runs
  ansible.builtin.import_playbook: ../in_lab.yml

- name: Remove the node
  hosts: win-a
  gather_facts: false
  roles:
    - role: blindspot.openshift.windows_monitoring
      windows_monitoring_state: absent
