---
- name: Find the hosted clusters in Telemeter
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Each has just sent its version under its own ID
      ansible.builtin.uri:
        url: "{{ lookup('env', 'TELEMETRY_URL') }}/api/v1/query?query={{ expression | urlencode }}"
      vars:
        expression: count by (_id) (last_over_time(cluster_version[30s]))
      register: answer
      until: answer.json.data.result | length == 2
      retries: 30
      delay: 1
