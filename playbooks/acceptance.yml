---
# For a disposable cluster: causes a log line, a unit restart and a hardware change on objects of its own.
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars:
    __blindspot_operation: acceptance

- name: Try each role
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  vars_files: [plays/vars.yml]
  vars:
    __blindspot_operation: verify
  tasks:
    - name: Try windows_logging
      ansible.builtin.include_role:
        name: blindspot.openshift.windows_logging
        tasks_from: drill
        apply:
          tags: [windows_logging]
      when: "'windows_logging' in __blindspot.node_roles"
      tags: [windows_logging]

    - name: Try systemd_exporter
      ansible.builtin.include_role:
        name: blindspot.openshift.systemd_exporter
        tasks_from: drill
        apply:
          tags: [systemd_exporter]
      when: "'systemd_exporter' in __blindspot.cluster_roles"
      tags: [systemd_exporter]

    - name: Try baremetal_hw
      ansible.builtin.include_role:
        name: blindspot.openshift.baremetal_hw
        tasks_from: drill
        apply:
          tags: [baremetal_hw]
      when: "'baremetal_hw' in __blindspot.cluster_roles"
      tags: [baremetal_hw]

- name: Finish
  ansible.builtin.import_playbook: plays/summary.yml
  vars:
    __blindspot_operation: acceptance
