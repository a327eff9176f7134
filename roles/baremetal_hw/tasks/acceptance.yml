---
- name: Prove that a hardware change alerts
  delegate_to: localhost
  run_once: true
  vars:
    ansible_connection: local
    ansible_shell_type: sh
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  block:
    - name: Swap a disk in a host object of our own, and wait for the alert
      blindspot.openshift.baremetal_hw_drill:
        step: run
      register: __baremetal_hw_result

    - name: Say how it went
      ansible.builtin.debug:
        msg: "baremetal_hw: {{ __baremetal_hw_result.summary.lines | first }}"
  always:
    - name: Remove that host object
      blindspot.openshift.baremetal_hw_drill:
        step: clean
