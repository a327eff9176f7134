---
- name: Bring the exporter to its state
  blindspot.openshift.win_exporter:
    msi_url: "{{ __windows_monitoring_plan.settings.msi_url or windows_monitoring_msi_url | default('') }}"
    version: "{{ __windows_monitoring_plan.settings.version }}"
    checksum: "{{ __windows_monitoring_plan.settings.checksum }}"
    port: "{{ __windows_monitoring_plan.settings.port }}"
    collectors: "{{ __windows_monitoring_plan.settings.collectors }}"
    tls: "{{ __windows_monitoring_plan.settings.tls }}"
    tls_secret: "{{ __windows_monitoring_plan.job.facts.tls_secret | default(omit) }}"
    allowed_sources: "{{ __windows_monitoring_plan.job.facts.allowed_sources | default(omit) }}"
    state: "{{ __windows_monitoring_plan.state }}"
    verify: "{{ __windows_monitoring_plan.verify }}"
    lock: "{{ __windows_monitoring_plan.lock }}"
    record_as: "{{ __windows_monitoring_plan.record_as }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
    wait: "{{ blindspot_wait | default(omit) }}"
    wait_timeout: "{{ blindspot_wait_timeout | default(omit) }}"
    cache_dir: "{{ blindspot_cache_dir | default(omit) }}"
    installers_dir: "{{ blindspot_installers_dir | default(omit) }}"
  register: __windows_monitoring_program
  when: __windows_monitoring_plan.contacts_node
