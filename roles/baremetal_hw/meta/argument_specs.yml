---
# The defaults live in Python, not in defaults/main.yml, so that `upgrade` can tell a given value from a default.
argument_specs:
  main:
    short_description: Report every bare-metal server's hardware in Prometheus, and alert when it changes
    description:
      - Runs a collector for the hosts' inspection records, and on each node a daemon that reads the live hardware.
    options:
      baremetal_hw_state:
        type: str
        description: "`present` (default) or `absent`."
      baremetal_hw_daemon:
        type: raw
        description: "Run `metal3-daemon` on every Linux node. Default: true."
      baremetal_hw_daemon_port:
        type: raw
        description: "The port on each node where Prometheus checks on the daemon. Default: 9769."
      baremetal_hw_update_hosts:
        type: raw
        description: "Write the live hardware to each running host's record, and disable its inspection. Default: false."
      baremetal_hw_alert_duration:
        type: raw
        description: "How long a change alerts unless it is accepted, with a unit: `90m`, `7d`. Default: `24h`."
      baremetal_hw_ignored_addresses:
        type: raw
        description: "Addresses or networks that the daemon leaves out, besides the virtual IPs that it recognises."
