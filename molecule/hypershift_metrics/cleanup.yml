---
- name: Stop collecting
  hosts: localhost
  gather_facts: false
  roles:
    - role: blindspot.openshift.hypershift_metrics
      hypershift_metrics_state: absent
