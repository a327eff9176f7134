---
galaxy_info:
  author: The blindspot.openshift maintainers
  description: Shows restarts of the kubelet, CRI-O and other systemd units in cluster monitoring.
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
  platforms:
    - name: GenericLinux
      versions: [all]
