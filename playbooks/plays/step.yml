---
# One step of one role, for the hosts that take it. The step names a file of the role's tasks, unless an entry is given.
# The defaults only let a syntax check load this file by itself.
- name: "{{ lookup('blindspot.openshift.run', 'title', __blindspot_role | default(''), __blindspot_step | default('')) }}"
  hosts: "{{ lookup('blindspot.openshift.run', 'hosts', __blindspot_role | default(''), __blindspot_step | default('')) }}"
  serial: "{{ query('blindspot.openshift.run', 'batches', __blindspot_role | default(''), __blindspot_step | default('')) }}"
  gather_facts: false
  strategy: linear
  vars:
    __blindspot: "{{ lookup('blindspot.openshift.run', 'host') }}"
    # Keeps every task on the cluster where the run began, even after an `oc login` in another terminal.
    blindspot_cluster_id: "{{ __blindspot.cluster_id }}"
  tasks:
    - name: Take the step
      block:
        - name: Run the role's tasks
          ansible.builtin.import_role:
            name: blindspot.openshift.{{ __blindspot_role | default('systemd_exporter') }}
            # A test here has Ansible load its test plugins once, instead of in each host's process.
            tasks_from: "{{ __blindspot_entry if __blindspot_entry is defined else __blindspot_step | default('main') }}"
      rescue:
        - name: Keep the failure until the summary is out
          blindspot.openshift.run_failure:
            # If a task with run_once fails, all hosts come here, but only the one that ran it has a result.
            result: "{{ ansible_failed_result | default({'msg': 'A task for all hosts has failed on another host.'}) }}"
