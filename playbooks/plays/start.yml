---
- name: Choose the clusters and their roles
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  tags: [always]
  tasks:
    - name: Read the inventory and reach each cluster
      blindspot.openshift.run_start:
        operation: "{{ __blindspot_operation }}"
        role: "{{ __blindspot_role | default(omit) }}"
        windows_hosts: "{{ blindspot_windows_hosts | default(omit) }}"
        batch_size: "{{ blindspot_batch_size | default(omit) }}"
      register: __blindspot_run
      run_once: true

    - name: Name the clusters
      ansible.builtin.debug:
        msg: "{{ __blindspot_run.lines }}"
      when: __blindspot_run is defined
      run_once: true

    - name: Stop the hosts of a cluster that cannot be used
      ansible.builtin.fail:
        msg: "{{ lookup('blindspot.openshift.this_host').problem }}"
      when: lookup('blindspot.openshift.this_host').problem != ''
