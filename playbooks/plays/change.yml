---
# Every playbook that changes several roles. All roles of a cluster are checked before the first one writes.
- name: Start
  ansible.builtin.import_playbook: start.yml

- name: Check windows_monitoring
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: check}
  tags: [windows_monitoring]

- name: Check windows_logging
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: check}
  tags: [windows_logging]

- name: Check hypershift_metrics
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: hypershift_metrics, __blindspot_step: check, __blindspot_entry: main}
  tags: [hypershift_metrics]

- name: Check systemd_exporter
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: systemd_exporter, __blindspot_step: check, __blindspot_entry: main}
  tags: [systemd_exporter]

- name: Check baremetal_hw
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: baremetal_hw, __blindspot_step: check, __blindspot_entry: main}
  tags: [baremetal_hw]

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

- name: Run hypershift_metrics
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: hypershift_metrics, __blindspot_step: main}
  tags: [hypershift_metrics]

- name: Run systemd_exporter
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: systemd_exporter, __blindspot_step: main}
  tags: [systemd_exporter]

- name: Run baremetal_hw
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: baremetal_hw, __blindspot_step: main}
  tags: [baremetal_hw]

- name: Follow or forget the nodes of windows_monitoring
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: without_nodes}
  tags: [windows_monitoring]

- name: Follow or forget the nodes of windows_logging
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: without_nodes}
  tags: [windows_logging]

- name: Change the nodes of windows_monitoring
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: apply}
  tags: [windows_monitoring]

- name: Change the nodes of windows_logging
  ansible.builtin.import_playbook: step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: apply}
  tags: [windows_logging]

- name: Finish
  ansible.builtin.import_playbook: finish.yml
