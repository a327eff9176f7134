---
# The defaults live in Python, not in defaults/main.yml, so that `upgrade` can tell a given value from a default.
argument_specs:
  main:
    short_description: Show restarts of the kubelet, CRI-O and other systemd units in cluster monitoring
    description:
      - Runs an exporter on every Linux node, and has the platform's Prometheus collect its series.
    options:
      systemd_exporter_state:
        type: str
        description: "`present` (default) or `absent`."
      systemd_exporter_mode:
        type: str
        description: >-
          `daemonset`, `sidecar` or `auto` (default), which takes `sidecar` only where someone else has already
          unmanaged the cluster monitoring operator.
      systemd_exporter_units:
        type: raw
        description: "A list of unit names. `defaults` stands for the default, 15 core units: `[defaults, ovs-vswitchd]`."
      systemd_exporter_image:
        type: str
        description: "An image of the upstream systemd_exporter, from 0.2.0, to read systemd in place of our program."
      systemd_exporter_image_version:
        type: raw
        description: "That image's version, which decides its flags. Default: the one in its tag."
      systemd_exporter_unmanage_cmo:
        type: raw
        description: >-
          Lets mode `sidecar` unmanage and stop the cluster monitoring operator. That is unsupported, blocks cluster
          upgrades, and makes `hypershift_metrics` refuse to change its configuration. Default: false.
