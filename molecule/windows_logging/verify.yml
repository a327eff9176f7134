---
- name: Find the node in the store
  hosts: localhost
  gather_facts: false
  tasks:
    - name: The record of fluentd's start has arrived
      ansible.builtin.uri:
        url: "{{ lookup('env', 'ELASTICSEARCH_URL') }}/infra/_count?q=hostname:win-a"
      register: answer
      until: answer.json.count > 0
      retries: 30
      delay: 1
