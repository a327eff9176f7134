---
# Every playbook that changes what is installed.
- name: Check the input
  ansible.builtin.import_playbook: check.yml

- name: Say what moves
  hosts: "{{ lookup('blindspot.openshift.run', 'moving') }}"
  gather_facts: false
  strategy: linear
  vars: {__blindspot_untitled: true}
  tags: [always]
  tasks:
    - name: Gather the versions by cluster
      blindspot.openshift.run_report:
        planned: true
      register: __blindspot_report

    - name: Show the versions
      ansible.builtin.debug:
        msg: "{{ __blindspot_report.lines }}"

- name: Run the roles that need no node
  ansible.builtin.import_playbook: cluster_roles.yml

- name: Follow or forget the nodes of windows_monitoring
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: without_nodes}
  tags: [windows_monitoring]

- name: Follow or forget the nodes of windows_logging
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: without_nodes}
  tags: [windows_logging]

- name: Change the nodes
  ansible.builtin.import_playbook: nodes.yml

- name: Finish
  ansible.builtin.import_playbook: finish.yml
