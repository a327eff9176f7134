---
- name: Make the token for pod metadata
  blindspot.openshift.windows_logging_cluster:
    step: prepare
    run: "{{ __windows_logging_input.run }}"
    jobs: "{{ __windows_logging_plan.jobs.values() | list }}"
  when: __windows_logging_plan.needs_preparing
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"

- name: Work on the nodes, then record those that succeeded
  block:
    - name: Bring fluentd to its state
      blindspot.openshift.windows_logging_node:
        run: "{{ __windows_logging_input.run }}"
        job: "{{ __windows_logging_plan.jobs[inventory_hostname] }}"
      register: __windows_logging_node
  always:
    - name: Update the cluster
      blindspot.openshift.windows_logging_cluster:
        step: record
        run: "{{ __windows_logging_input.run }}"
        jobs: >-
          {{ ansible_play_batch | map('extract', hostvars) | selectattr('__windows_logging_node.job', 'defined')
             | map(attribute='__windows_logging_node.job') }}
      register: __windows_logging_result
      delegate_to: localhost
      run_once: true
      vars:
        ansible_connection: local
        ansible_shell_type: sh
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
