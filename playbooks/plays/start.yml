---
- name: Choose the cluster and the roles
  hosts: "{{ lookup('blindspot.openshift.windows_hosts', 'localhost') }}"
  gather_facts: false
  tasks:
    - name: Read the inventory and name the cluster
      blindspot.openshift.role_input:
      register: __blindspot_input
      run_once: true # noqa: run-once[task]
