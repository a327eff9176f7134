---
- name: Run the role's part of the playbook acceptance
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Prove the alert
      ansible.builtin.include_role:
        name: blindspot.openshift.baremetal_hw
        tasks_from: acceptance
