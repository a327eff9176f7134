---
# For a disposable cluster: causes a log line, a unit restart and a hardware change on objects of its own.
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars:
    __blindspot_operation: verify

- name: Cause a log line on each Windows node
  hosts: "{{ lookup('blindspot.openshift.windows_hosts') }}"
  gather_facts: false
  vars:
    __blindspot_operation: verify
  tasks:
    - name: Try windows_logging
      ansible.builtin.include_role:
        name: blindspot.openshift.windows_logging
        tasks_from: acceptance
      when: "'windows_logging' in __blindspot_input.windows_roles"

- name: Cause a unit restart and a hardware change
  hosts: localhost
  gather_facts: false
  vars:
    __blindspot_operation: verify
  tasks:
    - name: Try each role
      ansible.builtin.include_role:
        name: blindspot.openshift.{{ item }}
        tasks_from: acceptance
      loop: [systemd_exporter, baremetal_hw]
      when: item in __blindspot_input.cluster_roles

- name: Sum up
  hosts: "{{ lookup('blindspot.openshift.windows_hosts', 'localhost') }}"
  gather_facts: false
  vars:
    __blindspot_operation: acceptance
  tasks:
    - name: Print the summary
      blindspot.openshift.report:
      run_once: true # noqa: run-once[task]
