---
- name: Find the node in Prometheus
  hosts: localhost
  gather_facts: false
  tasks:
    - name: The console's memory series has the node's 8 GiB
      ansible.builtin.uri:
        url: "{{ lookup('env', 'PROMETHEUS_URL') }}/api/v1/query?query={{ expression | urlencode }}"
      vars:
        expression: node_memory_MemTotal_bytes{instance="win-a"} == 8 * 2^30
      register: answer
      until: answer.json.data.result | length == 1
      retries: 30
      delay: 1
