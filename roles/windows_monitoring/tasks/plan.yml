---
- name: Resolve the host's job from its variables
  blindspot.openshift.windows_monitoring_plan:
    state: "{{ windows_monitoring_state | default(omit) }}"
    node_ip: "{{ windows_monitoring_node_ip | default(omit) }}"
    node_name: "{{ windows_monitoring_node_name | default(omit) }}"
    msi_url: "{{ windows_monitoring_msi_url | default(omit) }}"
    version: "{{ windows_monitoring_version | default(omit) }}"
    checksum: "{{ windows_monitoring_checksum | default(omit) }}"
    port: "{{ windows_monitoring_port | default(omit) }}"
    collectors: "{{ windows_monitoring_collectors | default(omit) }}"
    allowed_sources: "{{ windows_monitoring_allowed_sources | default(omit) }}"
    tls: "{{ windows_monitoring_tls | default(omit) }}"
    alerts: "{{ windows_monitoring_alerts | default(omit) }}"
    install: "{{ windows_monitoring_install | default(omit) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    wait: "{{ blindspot_wait | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    cache_dir: "{{ blindspot_cache_dir | default(omit) }}"
    installers_dir: "{{ blindspot_installers_dir | default(omit) }}"
    require_checksums: "{{ blindspot_require_checksums | default(omit) }}"
    forget_nodes: "{{ blindspot_forget_nodes | default(omit) }}"
    objects: "{{ blindspot_objects | default(omit) }}"
    reset: "{{ blindspot_reset | default(omit) }}"
    operation: "{{ __blindspot_operation | default(omit) }}"
    required: "{{ 'windows_monitoring' not in __blindspot.optional | default([]) }}"
    limited: "{{ ansible_limit is defined or blindspot_windows_hosts is defined }}"
    check_variables: true
    journal: "{{ __blindspot_step is defined }}"
  register: __windows_monitoring_plan
