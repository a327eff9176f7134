---
galaxy_info:
  author: The blindspot.openshift maintainers
  description: Brings Windows nodes into the cluster's own Prometheus and console.
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
  platforms:
    - name: Windows
      versions: [all]
