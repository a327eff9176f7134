---
# Written by `make docs`, from the table in the role's settings.py.
# Nothing is set here, so that `upgrade` can tell a given value from a default.

# Whether to install the role or to remove it.
# systemd_exporter_state: present

# Where the exporter runs. `auto` takes `sidecar` only where someone else has already unmanaged the cluster
# monitoring operator.
# systemd_exporter_mode: auto

# The units to watch. The word `defaults` stands for 15 core units, as in `[defaults, ovs-vswitchd]`.
# systemd_exporter_units: [defaults]

# An image of the upstream systemd_exporter, from 0.2.0, to read systemd in place of our program.
# systemd_exporter_image:

# That image's version, which decides its flags. Without it, the one in its tag.
# systemd_exporter_image_version:

# Whether to add an alert about units that keep restarting.
# systemd_exporter_alerts: false

# Whether the mode `sidecar` may unmanage and stop the cluster monitoring operator. That is unsupported, blocks
# cluster upgrades, and makes `hypershift_metrics` refuse to change its configuration.
# systemd_exporter_unmanage_cmo: false
