---
- name: Fail the hosts of a cluster that has refused
  ansible.builtin.fail:
    msg: "{{ __windows_monitoring_result.refused[inventory_hostname] }}"
  when: inventory_hostname in __windows_monitoring_result.refused and __blindspot_step is not defined # ours report it at their end
