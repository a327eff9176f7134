---
- name: Find the hosted clusters in each store
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Each has just reported under its own ID, and a guest sees only itself
      ansible.builtin.uri:
        url: "{{ lookup('env', item.store) }}/api/v1/query?query={{ expression | urlencode }}"
      vars:
        expression: count by (_id) (last_over_time({{ item.metric }}[30s]))
      loop:
        - {store: TELEMETRY_URL, metric: cluster_version, clusters: 2}
        - {store: GUEST_PROMETHEUS_URL, metric: cluster_version, clusters: 1}
        - {store: PROMETHEUS_URL, metric: hypershift_fleet_hostedcluster_info, clusters: 2}
      register: answer
      until: answer.json.data.result | length == item.clusters
      retries: 30
      delay: 1
