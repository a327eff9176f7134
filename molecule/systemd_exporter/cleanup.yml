---
- name: Check where this runs
  ansible.builtin.import_playbook: ../in_lab.yml

- name: Remove the exporter
  hosts: localhost
  gather_facts: false
  roles:
    - role: blindspot.openshift.systemd_exporter
      systemd_exporter_state: absent
