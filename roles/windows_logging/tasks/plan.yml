---
- name: Find the host's Node
  blindspot.openshift.windows_node_info:
    node_name: "{{ windows_logging_node_name | default(omit) }}"
    node_ip: "{{ windows_logging_node_ip | default(omit) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_logging_node

- name: Decide the host's job, and the settings in force
  blindspot.openshift.windows_logging_plan:
    state: "{{ windows_logging_state | default(omit) }}"
    package_url: "{{ windows_logging_package_url | default(omit) }}"
    version: "{{ windows_logging_version | default(omit) }}"
    checksum: "{{ windows_logging_checksum | default(omit) }}"
    forwarder: "{{ windows_logging_forwarder | default(omit) }}"
    outputs: "{{ windows_logging_outputs | default(omit) }}"
    secrets: "{{ windows_logging_secrets | default(omit) }}"
    es_host: "{{ windows_logging_es_host | default(omit) }}"
    es_port: "{{ windows_logging_es_port | default(omit) }}"
    es_scheme: "{{ windows_logging_es_scheme | default(omit) }}"
    es_ca_cert: "{{ windows_logging_es_ca_cert | default(omit) }}"
    es_client_cert: "{{ windows_logging_es_client_cert | default(omit) }}"
    es_client_key: "{{ windows_logging_es_client_key | default(omit) }}"
    es_username: "{{ windows_logging_es_username | default(omit) }}"
    es_password: "{{ windows_logging_es_password | default(omit) }}"
    es_server_name: "{{ windows_logging_es_server_name | default(omit) }}"
    es_layout: "{{ windows_logging_es_layout | default(omit) }}"
    es_product: "{{ windows_logging_es_product | default(omit) }}"
    runtime: "{{ windows_logging_runtime | default(omit) }}"
    restart_docker: "{{ windows_logging_restart_docker | default(omit) }}"
    event_channels: "{{ windows_logging_event_channels | default(omit) }}"
    extra_files: "{{ windows_logging_extra_files | default(omit) }}"
    buffer_limit_mib: "{{ windows_logging_buffer_limit_mib | default(omit) }}"
    pod_metadata: "{{ windows_logging_pod_metadata | default(omit) }}"
    api_url: "{{ windows_logging_api_url | default(omit) }}"
    metrics: "{{ windows_logging_metrics | default(omit) }}"
    metrics_port: "{{ windows_logging_metrics_port | default(omit) }}"
    allowed_sources: "{{ windows_logging_allowed_sources | default(omit) }}"
    event_router: "{{ windows_logging_event_router | default(omit) }}"
    event_router_image: "{{ windows_logging_event_router_image | default(omit) }}"
    node_name: "{{ windows_logging_node_name | default(omit) }}"
    node_ip: "{{ windows_logging_node_ip | default(omit) }}"
    node_info: "{{ __windows_logging_node }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    wait: "{{ blindspot_wait | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    cache_dir: "{{ blindspot_cache_dir | default(omit) }}"
    installers_dir: "{{ blindspot_installers_dir | default(omit) }}"
    operation: "{{ __blindspot_operation | default(omit) }}"
    required: "{{ 'windows_logging' not in __blindspot_optional_roles | default([]) }}"
    limited: "{{ ansible_limit is defined or blindspot_windows_hosts is defined }}"
  register: __windows_logging_plan

- name: Find where the logs go, and check the login
  blindspot.openshift.log_outputs_info:
    forwarder: "{{ __windows_logging_plan.settings.forwarder }}"
    outputs: "{{ __windows_logging_plan.settings.outputs }}"
    secrets: "{{ windows_logging_secrets | default(omit) }}"
    pod_metadata: "{{ __windows_logging_plan.settings.pod_metadata }}"
    es_host: "{{ __windows_logging_plan.settings.es_host }}"
    es_port: "{{ __windows_logging_plan.settings.es_port }}"
    es_scheme: "{{ __windows_logging_plan.settings.es_scheme }}"
    es_layout: "{{ __windows_logging_plan.settings.es_layout }}"
    es_product: "{{ __windows_logging_plan.settings.es_product }}"
    es_server_name: "{{ __windows_logging_plan.settings.es_server_name }}"
    es_username: "{{ __windows_logging_plan.settings.es_username }}"
    es_ca_cert: "{{ windows_logging_es_ca_cert | default(omit) }}"
    es_client_cert: "{{ windows_logging_es_client_cert | default(omit) }}"
    es_client_key: "{{ windows_logging_es_client_key | default(omit) }}"
    es_password: "{{ windows_logging_es_password | default(omit) }}"
    credentials: "{{ __windows_logging_plan.job.secrets }}"
    verify: "{{ __windows_logging_plan.verify }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __windows_logging_outputs
  when: __windows_logging_plan.configures_node
