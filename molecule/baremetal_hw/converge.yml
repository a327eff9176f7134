---
- name: Check where this runs
  ansible.builtin.import_playbook: ../in_lab.yml

- name: Report the hardware
  hosts: localhost
  gather_facts: false
  roles:
    - blindspot.openshift.baremetal_hw
