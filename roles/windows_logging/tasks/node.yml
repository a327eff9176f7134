---
- name: Render fluentd's configuration on the controller
  blindspot.openshift.fluentd_config:
    dest: "{{ __windows_logging_plan.scratch_dir }}"
    hostname: "{{ __windows_logging_plan.job.node }}"
    node_ip: "{{ __windows_logging_plan.job.ip }}"
    runtime: "{{ __windows_logging_plan.job.facts.runtime }}"
    event_channels: "{{ __windows_logging_plan.settings.event_channels }}"
    extra_files: "{{ __windows_logging_plan.settings.extra_files }}"
    buffer_limit_mib: "{{ __windows_logging_plan.settings.buffer_limit_mib }}"
    forwarder: "{{ __windows_logging_outputs.forwarder or __windows_logging_plan.settings.forwarder }}"
    outputs: "{{ __windows_logging_outputs.followed }}"
    secrets: "{{ windows_logging_secrets | default(omit) }}"
    cluster_proxy: true
    metrics_port: "{{ __windows_logging_plan.job.facts.metrics_port }}"
    es_host: "{{ __windows_logging_outputs.store.host | default(omit) }}"
    es_port: "{{ __windows_logging_outputs.store.port | default(omit) }}"
    es_scheme: "{{ __windows_logging_outputs.store.scheme | default(omit) }}"
    es_layout: "{{ __windows_logging_outputs.store.layout | default(omit) }}"
    es_product: "{{ __windows_logging_outputs.store.product | default(omit) }}"
    es_server_name: "{{ __windows_logging_outputs.store.server_name | default(omit) }}"
    es_username: "{{ __windows_logging_outputs.store.username | default(omit) }}"
    es_ca_cert: "{{ windows_logging_es_ca_cert | default(omit) }}"
    es_client_cert: "{{ windows_logging_es_client_cert | default(omit) }}"
    es_client_key: "{{ windows_logging_es_client_key | default(omit) }}"
    es_password: "{{ windows_logging_es_password | default(omit) }}"
    credentials: "{{ __windows_logging_plan.job.secrets }}"
    api_url: "{{ __windows_logging_plan.job.facts.api_url }}"
    from_secrets: "{{ __windows_logging_outputs.store.from_secrets | default({}) | combine(__windows_logging_plan.job.facts.from_secrets) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ __windows_logging_plan.cluster.id }}"
  register: __windows_logging_config
  when: __windows_logging_outputs.outputs | default([]) | length > 0
  check_mode: false # the folder is private, and goes when the run ends
  changed_when: false
  diff: false

- name: Bring fluentd to its state
  blindspot.openshift.win_fluentd:
    src: "{{ __windows_logging_config.dest | default(omit) }}"
    package_url: "{{ __windows_logging_plan.settings.package_url or windows_logging_package_url | default('') }}"
    version: "{{ __windows_logging_plan.settings.version }}"
    checksum: "{{ __windows_logging_plan.settings.checksum }}"
    event_channels: "{{ __windows_logging_plan.settings.event_channels }}"
    runtime: "{{ __windows_logging_plan.job.facts.runtime | default(omit) }}"
    docker_version: "{{ __windows_logging_plan.job.facts.docker_version | default(omit) }}"
    restart_docker: "{{ omit if __blindspot_operation | default('') == 'reconcile' else windows_logging_restart_docker | default(omit) }}"
    discard_undelivered: "{{ windows_logging_discard_undelivered | default(omit) }}"
    metrics_port: "{{ __windows_logging_plan.job.facts.metrics_port | default(omit) }}"
    allowed_sources: "{{ __windows_logging_plan.job.facts.allowed_sources | default(omit) }}"
    hint: "{{ __windows_logging_outputs.store.hint | default(omit) }}"
    state: "{{ __windows_logging_plan.state }}"
    verify: "{{ __windows_logging_plan.verify }}"
    lock: "{{ __windows_logging_plan.lock }}"
    record_as: "{{ __windows_logging_plan.record_as }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    wait: "{{ blindspot_wait | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    cache_dir: "{{ blindspot_cache_dir | default(omit) }}"
    installers_dir: "{{ blindspot_installers_dir | default(omit) }}"
  register: __windows_logging_program
  when: __windows_logging_plan.contacts_node
