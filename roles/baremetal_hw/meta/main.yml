---
galaxy_info:
  author: The blindspot.openshift maintainers
  description: Reports every bare-metal server's hardware in Prometheus, and alerts when it changes.
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
  platforms:
    - name: GenericLinux
      versions: [all]
