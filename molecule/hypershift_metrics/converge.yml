---
- name: Check where this runs
  ansible.builtin.import_playbook: ../in_lab.yml

- name: Collect from every control plane
  hosts: localhost
  gather_facts: false
  roles:
    - role: blindspot.openshift.hypershift_metrics
      hypershift_metrics_guest_push: true
