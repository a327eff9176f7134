---
- name: Ask the service CA for a certificate
  blindspot.openshift.windows_monitoring_cluster:
    step: prepare
    run: "{{ __windows_monitoring_input.run }}"
    jobs: "{{ __windows_monitoring_plan.jobs.values() | list }}"
  when: __windows_monitoring_plan.needs_preparing
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"

- name: Work on the nodes, then register those that succeeded
  block:
    - name: Bring the exporter to its state
      blindspot.openshift.windows_monitoring_node:
        run: "{{ __windows_monitoring_input.run }}"
        job: "{{ __windows_monitoring_plan.jobs[inventory_hostname] }}"
      register: __windows_monitoring_node
  always:
    - name: Update the cluster and wait for the data
      blindspot.openshift.windows_monitoring_cluster:
        step: record
        run: "{{ __windows_monitoring_input.run }}"
        jobs: >-
          {{ ansible_play_batch | map('extract', hostvars) | selectattr('__windows_monitoring_node.job', 'defined')
             | map(attribute='__windows_monitoring_node.job') }}
      register: __windows_monitoring_result
      delegate_to: localhost
      run_once: true
      vars:
        ansible_connection: local
        ansible_shell_type: sh
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
