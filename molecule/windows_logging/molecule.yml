---
# See .config/molecule/config.yml.
scenario:
  name: windows_logging
