---
galaxy_info:
  author: The blindspot.openshift maintainers
  description: Ships Windows node and pod logs to the cluster's log store.
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
  platforms:
    - name: Windows
      versions: [all]
