---
- name: Run the collector and the daemons, and wait for their data
  blindspot.openshift.baremetal_hw:
    state: "{{ baremetal_hw_state | default(omit) }}"
    daemon: "{{ baremetal_hw_daemon | default(omit) }}"
    daemon_port: "{{ baremetal_hw_daemon_port | default(omit) }}"
    update_hosts: "{{ baremetal_hw_update_hosts | default(omit) }}"
    alert_duration: "{{ baremetal_hw_alert_duration | default(omit) }}"
    ignored_addresses: "{{ baremetal_hw_ignored_addresses | default(omit) }}"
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
    required: "{{ 'baremetal_hw' not in __blindspot.optional | default([]) }}"
    validate_only: "{{ __blindspot_step | default('') == 'check' }}"
    stands_for_cluster: "{{ 'blindspot_clusters' in group_names }}"
    check_variables: true
    journal: "{{ __blindspot_step is defined }}"
  register: __baremetal_hw_result
  throttle: "{{ __blindspot.throttle | default(1) }}" # so that the settings of a cluster's first host count
