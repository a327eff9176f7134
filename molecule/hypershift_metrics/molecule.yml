---
# See .config/molecule/config.yml.
scenario:
  name: hypershift_metrics
