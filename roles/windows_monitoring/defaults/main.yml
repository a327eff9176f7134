---
# Written by `make docs`, from the table in the role's settings.py.
# Nothing is set here, so that `upgrade` can tell a given value from a default.

# Whether to install the role or to remove it.
# windows_monitoring_state: present

# The host's Node. Without it, the one that matches the host's name or address.
# windows_monitoring_node_name:

# The address that Prometheus scrapes. Set it for each host. Without it, the role uses the Node's InternalIP.
# windows_monitoring_node_ip:

# The installer, as a URL or a file on the controller. In it, `{version}` is replaced by the version, and
# `{name}` by `windows_exporter` or `wmi_exporter`. Without it, the installer comes from the exporter's release
# on GitHub.
# windows_monitoring_msi_url:

# The exporter's version, 0.9.0 or newer. A short version such as `0.31` means the last release of that series.
# Without it, the version is that of the MSI that you name, or else the one that this release pins.
# windows_monitoring_version:

# The installer's SHA-256. You need not give it for the version that this release pins.
# windows_monitoring_checksum:

# The exporter's port.
# windows_monitoring_port: 9182

# The exporter's collectors. The word `defaults` stands for the exporter's own defaults, plus `memory` and
# `container`.
# windows_monitoring_collectors: [defaults]

# More flags for the exporter, such as `--collector.process.include=w3wp`.
# windows_monitoring_flags:

# The networks that the firewall admits. Without it, the cluster's node and pod networks.
# windows_monitoring_allowed_sources:

# Whether to serve HTTPS, with a certificate from the service CA, and to ask for a generated password. Without
# it, an exporter before 0.16 and a node that is only registered are scraped over plain HTTP.
# windows_monitoring_tls: true

# Whether to add alerts about the disks and the memory of all Windows nodes.
# windows_monitoring_alerts: false

# Whether to install the exporter on the node. With `false`, the role only adds or removes the node's target in
# Prometheus, and never contacts the node.
# windows_monitoring_install: true
