---
- name: Choose the clusters and their roles
  hosts: "{{ lookup('blindspot.openshift.run', 'everyone') }}"
  gather_facts: false
  strategy: linear
  vars: {__blindspot_untitled: true}
  tags: [always]
  tasks:
    - name: Reach each cluster, and put the hosts into groups
      blindspot.openshift.run_start:
        operation: "{{ __blindspot_operation }}"
        role: "{{ __blindspot_only_role | default(omit) }}"
        windows_hosts: "{{ blindspot_windows_hosts | default(omit) }}"
        batch_size: "{{ blindspot_batch_size | default(omit) }}"
        plan_file: "{{ blindspot_plan_file | default(omit) }}"
      run_once: true
