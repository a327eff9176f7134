---
- name: Stay away from real clusters
  hosts: localhost
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Refuse to run outside the lab
      ansible.builtin.assert:
        that: lookup('env', 'LAB_DIR') | length > 0
        fail_msg: Molecule's scenarios run only inside the lab. Use `make test`.
        quiet: true
