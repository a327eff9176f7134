---
# Written by `make docs`, from the table in the role's settings.py.
argument_specs:
  main:
    short_description: Collects hosted control planes' metrics and forwards their telemetry
    options:
      hypershift_metrics_state:
        description: Whether to install the role or to remove it.
        type: str
        choices:
          - present
          - absent
        default: present
      hypershift_metrics_mode:
        description: C(self_managed) collects the metrics in user workload monitoring. C(managed) runs
          an agent that sends them to Observatorium. Its reset is guarded.
        type: str
        choices:
          - self_managed
          - managed
        default: self_managed
      hypershift_metrics_set:
        description: Which metrics to keep. The role also gives this set to HyperShift's operator, which
          then restarts every control-plane operator. Without it, the role follows the cluster's current
          set and leaves the operator alone.
        type: str
        choices:
          - Telemetry
          - SRE
          - All
      hypershift_metrics_sre_metrics:
        description: More metrics to keep in the set C(SRE). It maps a component to a list of metric names
          or RE2 patterns. Its reset is guarded.
        type: dict
      hypershift_metrics_clusters:
        description: The HostedClusters to collect from, each as C(name) or C(namespace/name). Without
          it, the role collects from all. Its reset is guarded.
        type: list
        elements: str
      hypershift_metrics_silence_others:
        description: Whether to opt a control plane's namespace out of user workload monitoring even if
          something relies on it there. That may be other people's monitors and rules, the hosted cluster
          version operator's queries or, in the mode C(managed), HyperShift's telemetry and the network
          operator's alerts.
        type: bool
        default: false
      hypershift_metrics_telemetry_url:
        description: The URL to which telemetry is sent, with the cluster's token for cloud.openshift.com.
          Its reset is guarded.
        type: str
        default: https://infogw.api.openshift.com/metrics/v1/receive
      hypershift_metrics_fleet:
        description: Whether to run the exporter of HostedClusters and NodePools, with its dashboard.
        type: bool
        default: true
      hypershift_metrics_fleet_alerts:
        description: Whether to add alerts about unavailable hosted clusters and NodePools.
        type: bool
        default: false
      hypershift_metrics_guest_push:
        description: Whether to push the metrics of kube-apiserver, etcd and the cluster version operator
          into each hosted cluster's own Prometheus. Its reset is guarded.
        type: bool
        default: false
      hypershift_metrics_guest_push_clusters:
        description: The HostedClusters to push into, each as C(name) or C(namespace/name). Without it,
          the role pushes into all that it collects from. Its reset is guarded.
        type: list
        elements: str
      hypershift_metrics_guest_push_interval:
        description: The seconds between pushes.
        type: int
        default: 30
      hypershift_metrics_pushgateway_image:
        description: The image of the Pushgateway in each hosted cluster. It must be version 1.5 or newer.
          Its reset is guarded.
        type: str
        default: quay.io/prometheus/pushgateway:v1.11.3
      hypershift_metrics_observatorium_url:
        description: Where the mode C(managed) sends its samples. It is the tenant's whole remote-write
          URL, or only the gateway's URL if you also set the tenant's name. Its reset is guarded.
        type: str
      hypershift_metrics_observatorium_tenant:
        description: The tenant's name. With it, C(/api/metrics/v1/TENANT/api/v1/receive) is added to
          the URL. Its reset is guarded.
        type: str
      hypershift_metrics_observatorium_client_id:
        description: The ID of the OAuth2 client. Its reset is guarded.
        type: str
      hypershift_metrics_observatorium_client_secret:
        description: The OAuth2 client's secret. It is secret, so it is never shown or recorded. Its reset
          is guarded.
        type: str
        no_log: true
      hypershift_metrics_observatorium_token_url:
        description: The OAuth2 token endpoint. Its reset is guarded.
        type: str
      hypershift_metrics_observatorium_scopes:
        description: The OAuth2 scopes. Its reset is guarded.
        type: list
        elements: str
      hypershift_metrics_observatorium_audience:
        description: The OAuth2 audience. Its reset is guarded.
        type: str
      hypershift_metrics_observatorium_token:
        description: A bearer token, in place of OAuth2. It is secret, so it is never shown or recorded.
          Its reset is guarded.
        type: str
        no_log: true
      hypershift_metrics_observatorium_client_cert:
        description: A client certificate, as PEM text. It is secret, so it is never shown or recorded.
          Its reset is guarded.
        type: str
        no_log: true
      hypershift_metrics_observatorium_client_key:
        description: That certificate's key, as PEM text. It is secret, so it is never shown or recorded.
          Its reset is guarded.
        type: str
        no_log: true
      hypershift_metrics_observatorium_ca_cert:
        description: The CAs of the receiver and of the token endpoint, as PEM text. Without it, those
          of the agent's image. It is secret, so it is never shown or recorded. Its reset is guarded.
        type: str
        no_log: true
      hypershift_metrics_observatorium_proxy_url:
        description: An HTTP proxy for the receiver and the token endpoint. Its reset is guarded.
        type: str
      hypershift_metrics_agent:
        description: How the agent runs in the mode C(managed). C(operator) makes a PrometheusAgent, C(builtin)
          makes Deployments, and C(auto) chooses C(operator) if the cluster has that resource.
        type: str
        choices:
          - auto
          - operator
          - builtin
        default: auto
      hypershift_metrics_agent_shards:
        description: The number of agents that share the control planes.
        type: int
        default: 1
      hypershift_metrics_agent_interval:
        description: The seconds between the agent's scrapes.
        type: int
        default: 30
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
