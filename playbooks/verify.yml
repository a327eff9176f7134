---
# Follows each signal to its store, and changes nothing.
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars: {__blindspot_operation: verify}

- name: Look at the nodes of windows_monitoring
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_monitoring, __blindspot_step: findings}
  tags: [windows_monitoring]

- name: Look at the nodes of windows_logging
  ansible.builtin.import_playbook: plays/step.yml
  vars: {__blindspot_role: windows_logging, __blindspot_step: findings}
  tags: [windows_logging]

- name: Look at the roles that need no node
  hosts: "{{ lookup('blindspot.openshift.run', 'hosts', '', 'verify') }}"
  gather_facts: false
  strategy: linear
  vars:
    __blindspot: "{{ lookup('blindspot.openshift.run', 'host') }}"
    # Keeps every task on the cluster where the run began, even after an `oc login` in another terminal.
    blindspot_cluster_id: "{{ __blindspot.cluster_id }}"
  tags: [always]
  tasks:
    - name: Take the step
      block:
        - name: Follow the data to its store
          blindspot.openshift.health_info:
            roles: "{{ __blindspot.verified }}"
            required: "{{ __blindspot.required }}"
            cluster:
              kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
              context: "{{ blindspot_context | default(omit) }}"
            cluster_id: "{{ blindspot_cluster_id | default(omit) }}"
            journal: true
      rescue:
        - name: Keep the failure until the summary is out
          blindspot.openshift.run_failure:
            result: "{{ ansible_failed_result }}"

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
