---
- name: Collect from every control plane
  hosts: localhost
  gather_facts: false
  roles:
    - blindspot.openshift.hypershift_metrics
