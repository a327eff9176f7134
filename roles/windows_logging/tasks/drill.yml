---
- name: Read how the host was installed
  ansible.builtin.import_tasks: plan.yml
  vars:
    __blindspot_operation: verify

- name: Write a log line and find it in the store
  blindspot.openshift.windows_logging_drill:
    installed: "{{ __windows_logging_outputs.outputs | default([]) | length > 0 }}"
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
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
  register: __windows_logging_result
