---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: install, __blindspot_only_role: systemd_exporter}

- name: Show restarts of systemd units in cluster monitoring
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: systemd_exporter, __blindspot_step: main}
  tags: [systemd_exporter]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
