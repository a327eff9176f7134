---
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
