---
# Written by `make docs`, from the table in the role's settings.py.
argument_specs:
  main:
    short_description: Shows restarts of the kubelet, CRI-O and other systemd units in cluster monitoring
    options:
      systemd_exporter_state:
        description: Whether to install the role or to remove it.
        type: str
        choices:
          - present
          - absent
        default: present
      systemd_exporter_mode:
        description: Whether the exporter runs in its own C(daemonset), or as a C(sidecar) in node-exporter.
          C(auto) chooses C(sidecar) only if someone else has already made the cluster monitoring operator
          unmanaged.
        type: str
        choices:
          - auto
          - daemonset
          - sidecar
        default: auto
      systemd_exporter_units:
        description: The units to watch. The word C(defaults) stands for 15 core units, as in C([defaults,
          ovs-vswitchd]). Its reset is guarded.
        type: list
        elements: str
        default:
          - defaults
      systemd_exporter_image:
        description: An image of the upstream systemd_exporter, version 0.2.0 or newer, to read systemd
          in place of our program. Its reset is guarded.
        type: str
      systemd_exporter_image_version:
        description: The version of the upstream image, which decides its flags. Without it, the role
          takes the version from the image's tag. Its reset is guarded.
        type: str
      systemd_exporter_alerts:
        description: Whether to add an alert about units that keep restarting.
        type: bool
        default: false
      systemd_exporter_unmanage_cmo:
        description: Whether the mode C(sidecar) may make the cluster monitoring operator unmanaged, and
          stop it. That is unsupported, blocks cluster upgrades, and makes C(hypershift_metrics) refuse
          to change that operator's configuration.
        type: bool
        default: false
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
