---
- name: Find the hardware in Prometheus
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Both sources give each of the three servers its 64 GiB
      ansible.builtin.uri:
        url: "{{ lookup('env', 'PROMETHEUS_URL') }}/api/v1/query?query={{ promql | urlencode }}"
      vars:
        # The series of an earlier installation linger for five minutes.
        promql: baremetal_hw_memory_bytes == 64 * 2^30 and time() - timestamp(baremetal_hw_memory_bytes) < 6
      register: answer
      until: answer.json.data.result | length == 6
      retries: 30
      delay: 1
