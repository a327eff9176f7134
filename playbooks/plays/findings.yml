---
- name: Start
  ansible.builtin.import_playbook: start.yml

- name: Follow each signal to its store
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  vars_files: [vars.yml]
  tasks:
    - name: Look at the nodes of windows_monitoring
      ansible.builtin.include_role:
        name: blindspot.openshift.windows_monitoring
        tasks_from: findings
        apply:
          tags: [windows_monitoring]
      when: "'windows_monitoring' in __blindspot.node_roles"
      tags: [windows_monitoring]

    - name: Look at the nodes of windows_logging
      ansible.builtin.include_role:
        name: blindspot.openshift.windows_logging
        tasks_from: findings
        apply:
          tags: [windows_logging]
      when: "'windows_logging' in __blindspot.node_roles"
      tags: [windows_logging]

    - name: Look at the roles that need no node
      blindspot.openshift.health_info:
        roles: "{{ __blindspot.verified }}"
        required: "{{ __blindspot.required }}"
        cluster:
          kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
          context: "{{ blindspot_context | default(omit) }}"
        cluster_id: "{{ blindspot_cluster_id }}"
      register: __blindspot_findings
      when: __blindspot.verified | length > 0
      tags: [always]

- name: Sum up
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  tags: [always]
  tasks:
    - name: Gather the results by cluster
      blindspot.openshift.run_report:
        operation: verify
        verify_html: "{{ blindspot_verify_html | default(omit) }}"
        verify_show: "{{ blindspot_verify_show | default(omit) }}"
        verify_json: "{{ blindspot_verify_json | default(omit) }}"
      register: __blindspot_report
      run_once: true

    - name: Show the findings
      ansible.builtin.debug:
        msg: "{{ __blindspot_report.lines }}"
      run_once: true

    - name: Fail each host that is broken
      ansible.builtin.fail:
        msg: "{{ __blindspot_report.problems[inventory_hostname] }}"
      when: inventory_hostname in __blindspot_report.problems
