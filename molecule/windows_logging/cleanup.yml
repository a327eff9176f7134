---
- name: Remove the node
  hosts: win-a
  gather_facts: false
  roles:
    - role: blindspot.openshift.windows_logging
      windows_logging_state: absent
