---
# Every playbook that changes something. All roles of a cluster are checked before the first one writes.
# Each play has hosts of every cluster, because Ansible ends a playbook when all hosts of a play have failed.
- name: Start
  ansible.builtin.import_playbook: start.yml

- name: Check the Windows roles
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  vars_files: [vars.yml]
  tasks:
    - name: Leave out the hosts that are no Windows nodes
      ansible.builtin.meta: end_host
      when: not __blindspot.node_roles
      tags: [always]

    - name: Check windows_monitoring
      ansible.builtin.include_role:
        name: blindspot.openshift.windows_monitoring
        tasks_from: preflight
        apply:
          tags: [windows_monitoring]
      when: "'windows_monitoring' in __blindspot.node_roles"
      tags: [windows_monitoring]

    - name: Check windows_logging
      ansible.builtin.include_role:
        name: blindspot.openshift.windows_logging
        tasks_from: preflight
        apply:
          tags: [windows_logging]
      when: "'windows_logging' in __blindspot.node_roles"
      tags: [windows_logging]

- name: Check the cluster's roles
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'clusters') }}"
  gather_facts: false
  strategy: linear
  vars_files: [vars.yml]
  vars:
    __blindspot_validate_only: true
  tasks:
    - name: Leave out the hosts that have nothing to check first
      ansible.builtin.meta: end_host
      when: not (__blindspot.cluster_roles and __blindspot.checks_first) or __blindspot.stopped
      tags: [always]

    - name: Check hypershift_metrics
      ansible.builtin.import_role:
        name: blindspot.openshift.hypershift_metrics
      when: "'hypershift_metrics' in __blindspot.cluster_roles"
      tags: [hypershift_metrics]

    - name: Check systemd_exporter
      ansible.builtin.import_role:
        name: blindspot.openshift.systemd_exporter
      when: "'systemd_exporter' in __blindspot.cluster_roles"
      tags: [systemd_exporter]

    - name: Check baremetal_hw
      ansible.builtin.import_role:
        name: blindspot.openshift.baremetal_hw
      when: "'baremetal_hw' in __blindspot.cluster_roles"
      tags: [baremetal_hw]

- name: Say what moves
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'clusters') }}"
  gather_facts: false
  strategy: linear
  tags: [always]
  tasks:
    - name: Leave this out unless versions move
      ansible.builtin.meta: end_play
      when: __blindspot_operation not in ['upgrade', 'downgrade']

    - name: Gather the versions by cluster
      blindspot.openshift.run_report:
        operation: "{{ __blindspot_operation }}"
        planned: true
      register: __blindspot_report
      run_once: true

    - name: Show the versions
      ansible.builtin.debug:
        msg: "{{ __blindspot_report.lines }}"
      run_once: true

- name: Change the clusters
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'clusters') }}"
  gather_facts: false
  strategy: linear
  vars_files: [vars.yml]
  tasks:
    - name: Leave out the hosts that have nothing to change in a cluster
      ansible.builtin.meta: end_host
      when: not (__blindspot.cluster_roles or __blindspot.without_nodes) or __blindspot.stopped
      tags: [always]

    - name: Run hypershift_metrics
      ansible.builtin.import_role:
        name: blindspot.openshift.hypershift_metrics
      when: "'hypershift_metrics' in __blindspot.cluster_roles"
      tags: [hypershift_metrics]

    - name: Leave out the hosts that have no further role
      ansible.builtin.meta: end_host
      when: __blindspot.cluster_roles == ['hypershift_metrics'] and not __blindspot.without_nodes
      tags: [always]

    - name: Run systemd_exporter
      ansible.builtin.import_role:
        name: blindspot.openshift.systemd_exporter
      when: "'systemd_exporter' in __blindspot.cluster_roles"
      tags: [systemd_exporter]

    - name: Run baremetal_hw
      ansible.builtin.import_role:
        name: blindspot.openshift.baremetal_hw
      when: "'baremetal_hw' in __blindspot.cluster_roles"
      tags: [baremetal_hw]

    - name: Leave out the hosts that have no Windows role to change without its nodes
      ansible.builtin.meta: end_host
      when: not __blindspot.without_nodes
      tags: [always]

    - name: Update or remove the cluster's side of windows_monitoring, without its nodes
      blindspot.openshift.windows_register:
        role: windows_monitoring
        state: "{{ 'current' if __blindspot_operation == 'reconcile' else 'absent' }}"
        cluster:
          kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
          context: "{{ blindspot_context | default(omit) }}"
        cluster_id: "{{ blindspot_cluster_id }}"
        objects: "{{ blindspot_objects | default(omit) }}"
        wait: "{{ blindspot_wait | default(omit) }}"
        wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
      register: __windows_monitoring_result
      when: "'windows_monitoring' in __blindspot.without_nodes"
      tags: [windows_monitoring]

    - name: Update or remove the cluster's side of windows_logging, without its nodes
      blindspot.openshift.windows_register:
        role: windows_logging
        state: "{{ 'current' if __blindspot_operation == 'reconcile' else 'absent' }}"
        cluster:
          kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
          context: "{{ blindspot_context | default(omit) }}"
        cluster_id: "{{ blindspot_cluster_id }}"
        objects: "{{ blindspot_objects | default(omit) }}"
        wait: "{{ blindspot_wait | default(omit) }}"
        wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
      register: __windows_logging_result
      when: "'windows_logging' in __blindspot.without_nodes"
      tags: [windows_logging]

- name: Put the Windows nodes into batches
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  tags: [always]
  tasks:
    - name: Take the nodes of the clusters that have not failed
      blindspot.openshift.run_batches:
        operation: "{{ __blindspot_operation }}"
      run_once: true

- name: Change the Windows nodes
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'next') }}"
  serial: "{{ query('blindspot.openshift.run_hosts', 'sizes') }}"
  gather_facts: false
  strategy: linear
  vars_files: [vars.yml]
  tasks:
    - name: Run the Windows roles
      block:
        - name: Run windows_monitoring
          ansible.builtin.include_role:
            name: blindspot.openshift.windows_monitoring
            tasks_from: apply
            apply:
              tags: [windows_monitoring]
          when: "'windows_monitoring' in __blindspot.node_roles and not __blindspot.follows_failure"
          tags: [windows_monitoring]

        - name: Run windows_logging
          ansible.builtin.include_role:
            name: blindspot.openshift.windows_logging
            tasks_from: apply
            apply:
              tags: [windows_logging]
          when: "'windows_logging' in __blindspot.node_roles and not __blindspot.follows_failure"
          tags: [windows_logging]
      rescue:
        - name: Keep the failure until the summary is out
          blindspot.openshift.run_failure:
          tags: [always]

- name: Finish
  ansible.builtin.import_playbook: summary.yml

- name: Report the failures of Windows nodes, if there were any
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'failed') }}"
  gather_facts: false
  strategy: linear
  tags: [always]
  tasks:
    - name: Fail
      blindspot.openshift.run_failure:
        report: true
