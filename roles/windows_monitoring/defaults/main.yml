---
# Written by `make docs`, from the table in the role's settings.py.
# Nothing is set here, so that `upgrade` can tell a given value from a default.

# Whether to install the role or to remove it.
# windows_monitoring_state: present

# The host's Node. Without it, the one that matches the host's name or address.
# windows_monitoring_node_name:

# The address to scrape, set for each host. Without it, the Node's InternalIP.
# windows_monitoring_node_ip:

# The installer, as a URL or a file on the controller. `{version}` and `{name}` (`windows_exporter` or
# `wmi_exporter`) are filled in. Without it, the exporter's release on GitHub.
# windows_monitoring_msi_url:

# The exporter's version, from 0.9.0. A line such as `0.31` means its last release. Without it, the MSI's own,
# or else the one that this release pins.
# windows_monitoring_version:

# The installer's SHA-256. For the default URL and version, this release knows it.
# windows_monitoring_checksum:

# The exporter's port.
# windows_monitoring_port: 9182

# The exporter's collectors. The word `defaults` stands for the exporter's own, with `memory` and `container`.
# windows_monitoring_collectors: [defaults]

# The networks that the firewall admits. Without it, the cluster's node and pod networks.
# windows_monitoring_allowed_sources:

# Whether to serve HTTPS, with a certificate from the service CA.
# windows_monitoring_tls: false

# Whether to add alerts about the disks and the memory of all Windows nodes.
# windows_monitoring_alerts: false

# `false` only registers or unregisters the node, and never contacts it.
# windows_monitoring_install: true
