---
- name: Find what the cluster's telemetry needs from a control plane
  blindspot.openshift.telemetry_filter:
    from_cluster: true
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __hypershift_metrics_telemetry
  when: __blindspot_operation | default('install') != 'uninstall'

- name: Collect the control planes' metrics and wait for their data
  blindspot.openshift.hypershift_metrics:
    state: "{{ hypershift_metrics_state | default(omit) }}"
    mode: "{{ hypershift_metrics_mode | default(omit) }}"
    set: "{{ hypershift_metrics_set | default(omit) }}"
    sre_metrics: "{{ hypershift_metrics_sre_metrics | default(omit) }}"
    clusters: "{{ hypershift_metrics_clusters | default(omit) }}"
    silence_others: "{{ hypershift_metrics_silence_others | default(omit) }}"
    telemetry_url: "{{ hypershift_metrics_telemetry_url | default(omit) }}"
    fleet: "{{ hypershift_metrics_fleet | default(omit) }}"
    fleet_alerts: "{{ hypershift_metrics_fleet_alerts | default(omit) }}"
    guest_push: "{{ hypershift_metrics_guest_push | default(omit) }}"
    guest_push_clusters: "{{ hypershift_metrics_guest_push_clusters | default(omit) }}"
    guest_push_interval: "{{ hypershift_metrics_guest_push_interval | default(omit) }}"
    pushgateway_image: "{{ hypershift_metrics_pushgateway_image | default(omit) }}"
    observatorium_url: "{{ hypershift_metrics_observatorium_url | default(omit) }}"
    observatorium_tenant: "{{ hypershift_metrics_observatorium_tenant | default(omit) }}"
    observatorium_client_id: "{{ hypershift_metrics_observatorium_client_id | default(omit) }}"
    observatorium_client_secret: "{{ hypershift_metrics_observatorium_client_secret | default(omit) }}"
    observatorium_token_url: "{{ hypershift_metrics_observatorium_token_url | default(omit) }}"
    observatorium_scopes: "{{ hypershift_metrics_observatorium_scopes | default(omit) }}"
    observatorium_audience: "{{ hypershift_metrics_observatorium_audience | default(omit) }}"
    observatorium_token: "{{ hypershift_metrics_observatorium_token | default(omit) }}"
    observatorium_client_cert: "{{ hypershift_metrics_observatorium_client_cert | default(omit) }}"
    observatorium_client_key: "{{ hypershift_metrics_observatorium_client_key | default(omit) }}"
    observatorium_ca_cert: "{{ hypershift_metrics_observatorium_ca_cert | default(omit) }}"
    observatorium_proxy_url: "{{ hypershift_metrics_observatorium_proxy_url | default(omit) }}"
    agent: "{{ hypershift_metrics_agent | default(omit) }}"
    agent_shards: "{{ hypershift_metrics_agent_shards | default(omit) }}"
    agent_interval: "{{ hypershift_metrics_agent_interval | default(omit) }}"
    telemetry: "{{ __hypershift_metrics_telemetry }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    tools_image: "{{ blindspot_image | default(omit) }}"
    wait: "{{ blindspot_wait | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    objects: "{{ blindspot_objects | default(omit) }}"
    render_dir: "{{ blindspot_render_dir | default(omit) }}"
    render_merge: "{{ blindspot_render_merge | default(omit) }}"
    operation: "{{ __blindspot_operation | default(omit) }}"
    required: "{{ 'hypershift_metrics' not in __blindspot_optional_roles | default([]) }}"
    validate_only: "{{ __blindspot_validate_only | default(omit) }}"
  register: __hypershift_metrics_result
