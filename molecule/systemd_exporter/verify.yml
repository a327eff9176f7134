---
- name: Find a crash in Prometheus
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Crash the kubelet
      ansible.builtin.command: lab crash kubelet
      changed_when: true

    - name: The count has risen
      ansible.builtin.uri:
        url: "{{ lookup('env', 'PROMETHEUS_URL') }}/api/v1/query?query={{ expression | urlencode }}"
      vars:
        expression: changes(systemd_service_restart_total{name="kubelet.service"}[1m]) > 0
      register: answer
      until: answer.json.data.result | length > 0
      retries: 30
      delay: 1
