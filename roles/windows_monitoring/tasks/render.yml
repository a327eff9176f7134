---
- name: Plan each host's job
  ansible.builtin.import_tasks: plan.yml
  vars:
    __blindspot_operation: render

- name: Write the objects for all nodes into a folder
  blindspot.openshift.windows_register:
    role: windows_monitoring
    jobs: "{{ query('blindspot.openshift.jobs', '__windows_monitoring_plan') }}"
    render_dir: "{{ blindspot_render_dir | default(omit) }}"
    render_merge: "{{ blindspot_render_merge | default(omit) }}"
    render_source: "{{ blindspot_render_source | default(omit) }}"
  register: __windows_monitoring_result
  run_once: true

- name: Fail if they cannot be written
  ansible.builtin.import_tasks: refuse.yml
