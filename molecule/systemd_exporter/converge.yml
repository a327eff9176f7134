---
- name: Run the exporter
  hosts: localhost
  gather_facts: false
  roles:
    - blindspot.openshift.systemd_exporter
