---
- name: Sum up
  hosts: "{{ lookup('blindspot.openshift.run', 'speaker') }}"
  gather_facts: false
  strategy: linear
  vars: {__blindspot_untitled: true}
  tags: [always]
  tasks:
    - name: Gather the results by cluster
      blindspot.openshift.run_report:
        verify_html: "{{ blindspot_verify_html | default(omit) }}"
        verify_show: "{{ blindspot_verify_show | default(omit) }}"
        verify_json: "{{ blindspot_verify_json | default(omit) }}"
        status_json: "{{ blindspot_status_json | default(omit) }}"
        plan_file: "{{ blindspot_plan_file | default(omit) }}"
      register: __blindspot_report

    - name: Show the summary
      ansible.builtin.debug:
        msg: "{{ __blindspot_report.lines }}"

- name: Set the exit status
  hosts: "{{ lookup('blindspot.openshift.run', 'failed') }}"
  gather_facts: false
  strategy: linear
  vars: {__blindspot_untitled: true}
  tags: [always]
  tasks:
    - name: Fail
      blindspot.openshift.run_failure:
