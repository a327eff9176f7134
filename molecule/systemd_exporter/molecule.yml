---
# See .config/molecule/config.yml.
scenario:
  name: systemd_exporter
