---
# Every playbook that changes something. All roles are checked before the first one writes.
# --limit leaves out localhost, and with it the roles that do not belong to a node.
- name: Start
  ansible.builtin.import_playbook: start.yml

- name: Check the Windows roles
  hosts: "{{ lookup('blindspot.openshift.windows_hosts') }}"
  gather_facts: false
  tasks:
    - name: Check each role
      ansible.builtin.include_role:
        name: blindspot.openshift.{{ item }}
        tasks_from: preflight
      loop: "{{ __blindspot_input.windows_roles }}"

- name: Check the cluster's roles
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Check each role
      ansible.builtin.include_role:
        name: blindspot.openshift.{{ item }}
        tasks_from: preflight
      loop: "{{ __blindspot_input.cluster_roles }}"

- name: Say what moves
  hosts: "{{ lookup('blindspot.openshift.windows_hosts', 'localhost') }}"
  gather_facts: false
  tasks:
    - name: List the versions
      blindspot.openshift.report:
        planned: true
      when: __blindspot_rolling | default(false)
      run_once: true # noqa: run-once[task]

- name: Change the cluster
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run each role
      ansible.builtin.include_role:
        name: blindspot.openshift.{{ item }}
        tasks_from: apply
      loop: "{{ __blindspot_input.cluster_roles }}"

    - name: Remove the Windows roles without their nodes
      ansible.builtin.include_role:
        name: blindspot.openshift.{{ item }}
        tasks_from: cluster
      loop: "{{ __blindspot_input.windows_roles }}"
      when: __blindspot_input.forgets_nodes

- name: Change the Windows nodes
  hosts: "{{ lookup('blindspot.openshift.windows_hosts') }}"
  gather_facts: false
  serial: "{{ blindspot_batch_size | default(1) if __blindspot_rolling | default(false) else 0 }}"
  tasks:
    - name: Stop at the first batch with a failure
      ansible.builtin.meta: end_play
      when: ansible_play_hosts | length < ansible_play_hosts_all | length

    - name: Run each role
      ansible.builtin.include_role:
        name: blindspot.openshift.{{ item }}
        tasks_from: apply
      loop: "{{ __blindspot_input.windows_roles }}"

- name: Sum up
  hosts: "{{ lookup('blindspot.openshift.windows_hosts', 'localhost') }}"
  gather_facts: false
  tasks:
    - name: Print the summary
      blindspot.openshift.report:
      run_once: true # noqa: run-once[task]
