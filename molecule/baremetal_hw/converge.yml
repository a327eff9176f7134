---
- name: Report the hardware
  hosts: localhost
  gather_facts: false
  roles:
    - blindspot.openshift.baremetal_hw
