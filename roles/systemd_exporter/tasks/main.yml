---
- name: Run the exporter and wait for its data
  blindspot.openshift.systemd_exporter:
    state: "{{ systemd_exporter_state | default(omit) }}"
    mode: "{{ systemd_exporter_mode | default(omit) }}"
    units: "{{ systemd_exporter_units | default(omit) }}"
    image: "{{ systemd_exporter_image | default(omit) }}"
    image_version: "{{ systemd_exporter_image_version | default(omit) }}"
    alerts: "{{ systemd_exporter_alerts | default(omit) }}"
    unmanage_cmo: "{{ systemd_exporter_unmanage_cmo | default(omit) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    tools_image: "{{ blindspot_image | default(omit) }}"
    wait: "{{ blindspot_wait | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    objects: "{{ blindspot_objects | default(omit) }}"
    stack: "{{ blindspot_stack | default(omit) }}"
    reset: "{{ blindspot_reset | default(omit) }}"
    render_dir: "{{ blindspot_render_dir | default(omit) }}"
    render_merge: "{{ blindspot_render_merge | default(omit) }}"
    render_source: "{{ blindspot_render_source | default(omit) }}"
    operation: "{{ __blindspot_operation | default(omit) }}"
    required: "{{ 'systemd_exporter' not in __blindspot.optional | default([]) }}"
    validate_only: "{{ __blindspot_step | default('') == 'check' }}"
    stands_for_cluster: "{{ 'blindspot_clusters' in group_names }}"
    check_variables: true
    journal: "{{ __blindspot_step is defined }}"
  register: __systemd_exporter_result
  throttle: "{{ __blindspot.throttle | default(1) }}" # so that the settings of a cluster's first host count
