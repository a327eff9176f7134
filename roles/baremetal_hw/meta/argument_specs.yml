---
# Written by `make docs`, from the table in the role's settings.py.
argument_specs:
  main:
    short_description: Reports every bare-metal server's hardware in Prometheus, and alerts when it changes
    options:
      baremetal_hw_state:
        description: Whether to install the role or to remove it.
        type: str
        choices:
          - present
          - absent
        default: present
      baremetal_hw_daemon:
        description: Whether to run C(metal3-daemon), which reads the live hardware, on every Linux node.
          Its reset is guarded.
        type: bool
        default: true
      baremetal_hw_daemon_port:
        description: The port on each node where Prometheus checks on the daemon. Its reset is guarded.
        type: int
        default: 9769
      baremetal_hw_update_hosts:
        description: Whether to write the live hardware into each running BareMetalHost's inspection data.
          That also disables the host's inspection. Its reset is guarded.
        type: bool
        default: false
      baremetal_hw_alert_duration:
        description: How long the alert about a change fires, unless you accept the change. Give a unit,
          as in C(90m) or C(7d).
        type: str
        default: 24h
      baremetal_hw_ignored_addresses:
        description: Addresses or networks that the daemon leaves out, besides the virtual IPs that it
          recognises.
        type: list
        elements: str
        default: []
  upgrade:
    short_description: Move what is installed up to this release, keeping the settings that are not given
    description:
      - It takes the variables of C(main).
  downgrade:
    short_description: Move what is installed down to this release, keeping the settings that are not
      given
    description:
      - It takes the variables of C(main).
  reconcile:
    short_description: Bring what is installed up to date with the cluster, keeping its settings and versions
    description:
      - It takes the variables of C(main).
  render:
    short_description: Write the role's objects into blindspot_render_dir, and change nothing
    description:
      - It takes the variables of C(main).
  uninstall:
    short_description: Remove what the role made, and restore what it changed
    description:
      - It takes the variables of C(main).
  verify:
    short_description: Check each step on the way from the role's data to its store, and fail if one is
      broken
    description:
      - It takes the variables of C(main).
