---
# The defaults live in Python, not in defaults/main.yml, so that `upgrade` can tell a given value from a default.
argument_specs:
  main:
    short_description: Bring Windows nodes into the cluster's own Prometheus and console
    description:
      - Installs windows_exporter on each host, and registers the host's Node with the platform's Prometheus.
    options:
      windows_monitoring_state:
        type: str
        description: "`present` (default) or `absent`."
      windows_monitoring_node_ip:
        type: str
        description: "The address to scrape, per host. Default: the Node's InternalIP."
      windows_monitoring_node_name:
        type: str
        description: "The host's Node. Default: the one that matches the host's name or address."
      windows_monitoring_msi_url:
        type: str
        description: >-
          The installer, as a URL or a file on the controller. `{version}` and `{name}` (`windows_exporter` or
          `wmi_exporter`) are filled in. Default: the exporter's release on GitHub.
      windows_monitoring_version:
        type: raw
        description: "From 0.9.0. A line such as `0.31` means its last release. Default: the MSI's own, else this release's pin."
      windows_monitoring_checksum:
        type: str
        description: "The installer's SHA-256. Default: the pin's, for the default URL and version."
      windows_monitoring_port:
        type: raw
        description: "Default: 9182."
      windows_monitoring_collectors:
        type: raw
        description: "A list. `defaults` stands for the default: the exporter's own, with `memory` and `container`."
      windows_monitoring_allowed_sources:
        type: raw
        description: "The networks that the firewall admits. Default: the cluster's node and pod networks."
      windows_monitoring_tls:
        type: raw
        description: "Serve HTTPS with a certificate from the service CA. Default: false."
      windows_monitoring_install:
        type: raw
        description: "`false` only registers or unregisters the node, and never contacts it. Default: true."
