---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars:
    __blindspot_operation: verify

- name: Accept hardware changes
  hosts: localhost
  gather_facts: false
  vars:
    __blindspot_operation: verify
  tasks:
    - name: Take the changes out of the baseline
      blindspot.openshift.baremetal_hw_accept:
      register: __baremetal_hw_accepted
      vars:
        ansible_connection: local
        ansible_shell_type: sh
        ansible_python_interpreter: "{{ ansible_playbook_python }}"

    - name: List them
      ansible.builtin.debug:
        msg: "{{ __baremetal_hw_accepted.changes or 'There was nothing to accept.' }}"
