---
# Written by `make docs`, from the table in the role's settings.py.
argument_specs:
  main:
    short_description: Brings Windows nodes into the cluster's own Prometheus and console
    options:
      windows_monitoring_state:
        description: Whether to install the role or to remove it.
        type: str
        choices:
          - present
          - absent
        default: present
      windows_monitoring_node_name:
        description: The host's Node. Without it, the one that matches the host's name or address.
        type: str
      windows_monitoring_node_ip:
        description: The address that Prometheus scrapes. Set it for each host. Without it, the role uses
          the Node's InternalIP. Its reset is guarded.
        type: str
      windows_monitoring_msi_url:
        description: The installer, as a URL or a file on the controller. In it, C({version}) is replaced
          by the version, and C({name}) by C(windows_exporter) or C(wmi_exporter). Without it, the installer
          comes from the exporter's release on GitHub.
        type: str
      windows_monitoring_version:
        description: The exporter's version, 0.9.0 or newer. A short version such as C(0.31) means the
          last release of that series. Without it, the version is that of the MSI that you name, or else
          the one that this release pins. Its reset is guarded.
        type: str
      windows_monitoring_checksum:
        description: The installer's SHA-256. You need not give it for the version that this release pins.
        type: str
      windows_monitoring_port:
        description: The exporter's port. Its reset is guarded.
        type: int
        default: 9182
      windows_monitoring_collectors:
        description: The exporter's collectors. The word C(defaults) stands for the exporter's own defaults,
          plus C(memory) and C(container). Its reset is guarded.
        type: list
        elements: str
        default:
          - defaults
      windows_monitoring_flags:
        description: More flags for the exporter, such as C(--collector.process.include=w3wp). Its reset
          is guarded.
        type: list
        elements: str
      windows_monitoring_allowed_sources:
        description: The networks that the firewall admits. Without it, the cluster's node and pod networks.
          Its reset is guarded.
        type: list
        elements: str
      windows_monitoring_tls:
        description: Whether to serve HTTPS, with a certificate from the service CA, and to ask for a
          generated password. Without it, an exporter before 0.16 and a node that is only registered are
          scraped over plain HTTP. Its reset is guarded.
        type: bool
        default: true
      windows_monitoring_alerts:
        description: Whether to add alerts about the disks and the memory of all Windows nodes.
        type: bool
        default: false
      windows_monitoring_install:
        description: Whether to install the exporter on the node. With C(false), the role only adds or
          removes the node's target in Prometheus, and never contacts the node. Its reset is guarded.
        type: bool
        default: true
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
