---
galaxy_info:
  author: The blindspot.openshift maintainers
  description: Collects hosted control planes' metrics and forwards their telemetry.
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
  platforms:
    - name: GenericLinux
      versions: [all]
