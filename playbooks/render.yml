---
# Reads the cluster, and writes each chosen role's objects into blindspot_render_dir.
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars:
    __blindspot_operation: render

- name: Write the objects into a folder
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  vars_files: [plays/vars.yml]
  tasks:
    - name: Render hypershift_metrics
      ansible.builtin.include_role:
        name: blindspot.openshift.hypershift_metrics
        tasks_from: render
        apply:
          tags: [hypershift_metrics]
      when: "'hypershift_metrics' in __blindspot.cluster_roles"
      tags: [hypershift_metrics]

    - name: Render systemd_exporter
      ansible.builtin.include_role:
        name: blindspot.openshift.systemd_exporter
        tasks_from: render
        apply:
          tags: [systemd_exporter]
      when: "'systemd_exporter' in __blindspot.cluster_roles"
      tags: [systemd_exporter]

    - name: Render baremetal_hw
      ansible.builtin.include_role:
        name: blindspot.openshift.baremetal_hw
        tasks_from: render
        apply:
          tags: [baremetal_hw]
      when: "'baremetal_hw' in __blindspot.cluster_roles"
      tags: [baremetal_hw]

    - name: Render windows_monitoring
      ansible.builtin.include_role:
        name: blindspot.openshift.windows_monitoring
        tasks_from: render
        apply:
          tags: [windows_monitoring]
      when: "'windows_monitoring' in __blindspot.node_roles"
      tags: [windows_monitoring]

    - name: Render windows_logging
      ansible.builtin.include_role:
        name: blindspot.openshift.windows_logging
        tasks_from: render
        apply:
          tags: [windows_logging]
      when: "'windows_logging' in __blindspot.node_roles"
      tags: [windows_logging]

- name: Finish
  ansible.builtin.import_playbook: plays/summary.yml
  vars:
    __blindspot_operation: render
