---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars:
    __blindspot_operation: verify

- name: Look at the Windows nodes
  hosts: "{{ lookup('blindspot.openshift.windows_hosts') }}"
  gather_facts: false
  vars:
    __blindspot_operation: verify
  tasks:
    - name: Look at each role's program
      ansible.builtin.include_role:
        name: blindspot.openshift.{{ item }}
        tasks_from: verify_nodes
      loop: "{{ __blindspot_input.windows_roles }}"

- name: Follow each signal to its store
  hosts: "{{ lookup('blindspot.openshift.windows_hosts', 'localhost') }}"
  gather_facts: false
  vars:
    __blindspot_operation: verify
  tasks:
    - name: Look at each role in the cluster
      ansible.builtin.include_role:
        name: blindspot.openshift.{{ item }}
        tasks_from: cluster
      loop: "{{ __blindspot_input.windows_roles + __blindspot_input.cluster_roles }}"

    - name: Print the findings
      blindspot.openshift.report:
      register: __blindspot_findings
      run_once: true # noqa: run-once[task]

    - name: Fail each host that is broken
      ansible.builtin.fail:
        msg: "{{ __blindspot_findings.problems[inventory_hostname] }}"
      when: inventory_hostname in __blindspot_findings.problems
