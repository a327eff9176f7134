---
- name: Check the input
  ansible.builtin.import_tasks: preflight.yml
  vars:
    __blindspot_operation: render

- name: Write the objects for all nodes into a folder
  blindspot.openshift.windows_register:
    role: windows_logging
    steps:
      - __windows_logging_plan
    render_dir: "{{ blindspot_render_dir | default(omit) }}"
    render_merge: "{{ blindspot_render_merge | default(omit) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_logging_result
