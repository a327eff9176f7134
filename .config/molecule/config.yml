---
# Shared by all scenarios. They run inside the lab, which makes and removes the machines.
prerun: false
dependency:
  enabled: false
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${LAB_INVENTORY}
scenario:
  test_sequence: [converge, idempotence, verify, cleanup]
