---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars:
    __blindspot_operation: resend
    __blindspot_role: windows_logging

- name: Send the log records that were set aside again
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  vars_files: [plays/vars.yml]
  tags: [windows_logging]
  tasks:
    - name: Pass them through the filters in force
      blindspot.openshift.windows_logging_resend:
        wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
      when: "'windows_logging' in __blindspot.node_roles"
      register: __windows_logging_result

- name: Finish
  ansible.builtin.import_playbook: plays/summary.yml
  vars:
    __blindspot_operation: resend
