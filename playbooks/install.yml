---
# plays/change.yml without the plays that an installation would only skip.
- name: Check the input
  ansible.builtin.import_playbook: plays/check.yml
  vars: {__blindspot_operation: install}

- name: Run the roles that need no node
  ansible.builtin.import_playbook: plays/cluster_roles.yml
  vars: {__blindspot_operation: install}

- name: Change the nodes
  ansible.builtin.import_playbook: plays/nodes.yml
  vars: {__blindspot_operation: install}

- name: Finish
  ansible.builtin.import_playbook: plays/finish.yml
  vars: {__blindspot_operation: install}
