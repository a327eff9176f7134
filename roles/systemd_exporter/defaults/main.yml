---
# Written by `make docs`, from the table in the role's settings.py.
# Nothing is set here, so that `upgrade` can tell a given value from a default.

# Whether to install the role or to remove it.
# systemd_exporter_state: present

# Whether the exporter runs in its own `daemonset`, or as a `sidecar` in node-exporter. `auto` chooses `sidecar`
# only if someone else has already made the cluster monitoring operator unmanaged.
# systemd_exporter_mode: auto

# The units to watch. The word `defaults` stands for 15 core units, as in `[defaults, ovs-vswitchd]`.
# systemd_exporter_units: [defaults]

# An image of the upstream systemd_exporter, version 0.2.0 or newer, to read systemd in place of our program.
# systemd_exporter_image:

# The version of the upstream image, which decides its flags. Without it, the role takes the version from the
# image's tag.
# systemd_exporter_image_version:

# Whether to add an alert about units that keep restarting.
# systemd_exporter_alerts: false

# Whether the mode `sidecar` may make the cluster monitoring operator unmanaged, and stop it. That is
# unsupported, blocks cluster upgrades, and makes `hypershift_metrics` refuse to change that operator's
# configuration.
# systemd_exporter_unmanage_cmo: false
