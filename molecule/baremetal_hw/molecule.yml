---
# See .config/molecule/config.yml.
scenario:
  name: baremetal_hw
