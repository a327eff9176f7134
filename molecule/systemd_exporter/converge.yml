---
- name: Check where this runs
  ansible.builtin.import_playbook: ../in_lab.yml

- name: Run the exporter
  hosts: localhost
  gather_facts: false
  roles:
    - blindspot.openshift.systemd_exporter
