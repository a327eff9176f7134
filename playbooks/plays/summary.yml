---
- name: Sum up
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  tags: [always]
  tasks:
    - name: Gather the results by cluster
      blindspot.openshift.run_report:
        operation: "{{ __blindspot_operation }}"
      register: __blindspot_report
      run_once: true

    - name: Show the summary
      ansible.builtin.debug:
        msg: "{{ __blindspot_report.lines }}"
      run_once: true
