---
- name: Follow the cluster's changes
  hosts: all
  sources:
    - blindspot.openshift.changes:
        kubeconfig: "{{ blindspot_kubeconfig | default('') }}"
        context: "{{ blindspot_context | default('') }}"
  rules:
    - name: Reconcile the roles and hosts that a change concerns
      condition: event.roles is defined
      action:
        run_playbook:
          name: blindspot.openshift.reconcile
          extra_vars:
            blindspot_roles: "{{ event.roles }}"
            blindspot_changed_planes: "{{ event.planes }}"
          retries: 3
          delay: 20
