---
# For a disposable cluster: causes a log line, a unit restart and a hardware change on objects of its own.
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: acceptance}

- name: Try windows_logging
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: drill}
  tags: [windows_logging]

- name: Try systemd_exporter
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: systemd_exporter, __blindspot_step: drill}
  tags: [systemd_exporter]

- name: Try baremetal_hw
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: baremetal_hw, __blindspot_step: drill}
  tags: [baremetal_hw]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
