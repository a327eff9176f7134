---
# Written by `make docs`, from the table in the role's settings.py.
# Nothing is set here, so that `upgrade` can tell a given value from a default.

# Whether to install the role or to remove it.
# baremetal_hw_state: present

# Whether to run `metal3-daemon`, which reads the live hardware, on every Linux node.
# baremetal_hw_daemon: true

# The port on each node where Prometheus checks on the daemon.
# baremetal_hw_daemon_port: 9769

# Whether to write the live hardware into each running BareMetalHost's inspection data. That also disables the
# host's inspection.
# baremetal_hw_update_hosts: false

# How long the alert about a change fires, unless you accept the change. Give a unit, as in `90m` or `7d`.
# baremetal_hw_alert_duration: 24h

# Addresses or networks that the daemon leaves out, besides the virtual IPs that it recognises.
# baremetal_hw_ignored_addresses: []
