---
- name: Check where this runs
  ansible.builtin.import_playbook: ../in_lab.yml

- name: Remove the role
  hosts: localhost
  gather_facts: false
  roles:
    - role: blindspot.openshift.baremetal_hw
      baremetal_hw_state: absent
