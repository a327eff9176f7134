---
- name: Onboard one node
  hosts: win-a
  gather_facts: false
  roles:
    - blindspot.openshift.windows_logging
