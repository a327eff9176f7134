---
# All roles of a cluster are checked before the first one writes.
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
