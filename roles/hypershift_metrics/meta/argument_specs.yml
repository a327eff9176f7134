---
# The defaults live in Python, not in defaults/main.yml, so that `upgrade` can tell a given value from a default.
argument_specs:
  main:
    short_description: Collect hosted control planes' metrics, and forward their telemetry
    description:
      - Runs against a HyperShift management cluster.
    options:
      hypershift_metrics_state:
        type: str
        description: "`present` (default) or `absent`."
      hypershift_metrics_mode:
        type: str
        description: "`self_managed` (default) collects with user workload monitoring."
      hypershift_metrics_set:
        type: str
        description: >-
          `Telemetry`, `SRE` or `All`. It is also given to HyperShift's operator, which then restarts every
          control-plane operator. Default: follow the cluster's current set, and leave the operator alone.
      hypershift_metrics_sre_metrics:
        type: raw
        description: "Additions to `SRE`: metric names or RE2 patterns, by component."
      hypershift_metrics_clusters:
        type: raw
        description: "The HostedClusters to collect from, each as `name` or `namespace/name`. Default: all."
      hypershift_metrics_silence_others:
        type: raw
        description: "Adopt a plane even if that silences other people's monitors and rules in its namespace. Default: false."
      hypershift_metrics_telemetry_url:
        type: str
        description: "Where telemetry goes, with the cluster's cloud.openshift.com token. Default: Red Hat's Telemeter."
