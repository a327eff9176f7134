---
- name: Start
  ansible.builtin.import_playbook: plays/start.yml
  vars:
    __blindspot_operation: accept
    __blindspot_role: baremetal_hw

- name: Accept hardware changes
  hosts: "{{ lookup('blindspot.openshift.run_hosts', 'everyone') }}"
  gather_facts: false
  strategy: linear
  vars_files: [plays/vars.yml]
  tags: [baremetal_hw]
  tasks:
    - name: Leave out the hosts that stand for no cluster
      ansible.builtin.meta: end_host
      when: not __blindspot.cluster_roles

    - name: Take the changes out of the baseline
      blindspot.openshift.baremetal_hw_accept:
        hosts: "{{ baremetal_hw_accept_hosts | default(omit) }}"
        components: "{{ baremetal_hw_accept_components | default(omit) }}"
        reset: "{{ baremetal_hw_accept_reset | default(omit) }}"
        cluster:
          kubeconfig: "{{ blindspot_kubeconfig | default(omit) }}"
          context: "{{ blindspot_context | default(omit) }}"
        cluster_id: "{{ blindspot_cluster_id }}"
      register: __baremetal_hw_accepted

    - name: List them
      ansible.builtin.debug:
        msg: "{{ __baremetal_hw_accepted.changes or 'There was nothing to accept.' }}"
