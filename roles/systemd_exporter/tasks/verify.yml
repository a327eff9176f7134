---
- name: Follow the data to its store
  blindspot.openshift.health_info:
    roles: [systemd_exporter]
    required: [systemd_exporter]
    objects: "{{ blindspot_objects | default(omit) }}"
    cluster:
      kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
      context: "{{ blindspot_context | default(omit) }}"
    cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
  register: __systemd_exporter_findings

- name: Fail if a hop is broken
  ansible.builtin.fail:
    msg: "{{ __systemd_exporter_findings.problem }}"
  when: __systemd_exporter_findings.problem != ''
