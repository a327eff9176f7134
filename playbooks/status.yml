---
# Says what is installed where, from the records. It changes nothing, and logs in to no node.
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: status}

- name: Read the records
  hosts: "{{ lookup('blindspot.openshift.run', 'hosts', '', 'status') }}"
  gather_facts: false
  strategy: linear
  vars:
    __blindspot: "{{ lookup('blindspot.openshift.run', 'host') }}"
  tags: [always]
  tasks:
    - name: Take the step
      block:
        - name: Read what is installed
          blindspot.openshift.status_info:
            roles: "{{ __blindspot.roles }}"
            cluster:
              kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
              context: "{{ blindspot_context | default(omit) }}"
            cluster_id: "{{ __blindspot.cluster_id }}"
            journal: true
      rescue:
        - name: Keep the failure until the summary is out
          blindspot.openshift.run_failure:
            result: "{{ ansible_failed_result }}"

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
