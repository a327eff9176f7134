---
# Reads the cluster, and writes each chosen role's objects into blindspot_render_dir.
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: render}

- name: Render hypershift_metrics
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: hypershift_metrics, __blindspot_step: render}
  tags: [hypershift_metrics]

- name: Render systemd_exporter
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: systemd_exporter, __blindspot_step: render}
  tags: [systemd_exporter]

- name: Render baremetal_hw
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: baremetal_hw, __blindspot_step: render}
  tags: [baremetal_hw]

- name: Render windows_monitoring
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: render}
  tags: [windows_monitoring]

- name: Render windows_logging
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: render}
  tags: [windows_logging]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
