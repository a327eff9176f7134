---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: install, __blindspot_only_role: hypershift_metrics}

- name: Collect hosted control planes' metrics
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: hypershift_metrics, __blindspot_step: main}
  tags: [hypershift_metrics]

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
