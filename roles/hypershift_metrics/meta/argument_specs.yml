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
        description: "`self_managed` (default) uses user workload monitoring, and `managed` an agent for Observatorium."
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
        description: >-
          Opt a plane's namespace out of user workload monitoring even if something relies on it there: other people's
          monitors and rules, the hosted cluster version operator's queries or, in the mode `managed`, HyperShift's
          telemetry. Default: false.
      hypershift_metrics_telemetry_url:
        type: str
        description: "Where telemetry goes, with the cluster's cloud.openshift.com token. Default: Red Hat's Telemeter."
      hypershift_metrics_fleet:
        type: raw
        description: "Run the exporter of HostedClusters and NodePools, with its dashboard. Default: true."
      hypershift_metrics_guest_push:
        type: raw
        description: "Push the metrics of kube-apiserver, etcd and the cluster version operator into each guest. Default: false."
      hypershift_metrics_guest_push_clusters:
        type: raw
        description: "Push into these HostedClusters only, each as `name` or `namespace/name`. Default: all that are collected from."
      hypershift_metrics_guest_push_interval:
        type: raw
        description: "Seconds between pushes. Default: 30."
      hypershift_metrics_pushgateway_image:
        type: str
        description: "The guests' Pushgateway, 1.5 or newer. Default: the one that this release pins, from Quay."
      hypershift_metrics_observatorium_url:
        type: str
        description: "For `managed`: the tenant's remote-write URL, or with a tenant the gateway's."
      hypershift_metrics_observatorium_tenant:
        type: str
        description: "Completes the gateway's URL with `/api/metrics/v1/TENANT/api/v1/receive`."
      hypershift_metrics_observatorium_client_id:
        type: str
        description: The OAuth2 client.
      hypershift_metrics_observatorium_client_secret:
        type: str
        no_log: true
        description: The OAuth2 client's secret.
      hypershift_metrics_observatorium_token_url:
        type: str
        description: The OAuth2 token endpoint.
      hypershift_metrics_observatorium_scopes:
        type: raw
        description: "OAuth2 scopes. Default: none."
      hypershift_metrics_observatorium_audience:
        type: str
        description: "The OAuth2 audience. Default: none."
      hypershift_metrics_observatorium_token:
        type: str
        no_log: true
        description: A bearer token, in place of OAuth2.
      hypershift_metrics_observatorium_client_cert:
        type: str
        description: A client certificate, as PEM text.
      hypershift_metrics_observatorium_client_key:
        type: str
        no_log: true
        description: Its key, as PEM text.
      hypershift_metrics_observatorium_ca_cert:
        type: str
        description: "The CAs of the receiver and of the token endpoint, as PEM text. Default: the image's."
      hypershift_metrics_observatorium_proxy_url:
        type: str
        description: "An HTTP proxy for the receiver and the token endpoint. Default: none."
      hypershift_metrics_agent:
        type: str
        description: >-
          Who runs the agent: `operator` (a PrometheusAgent), `builtin` (Deployments), or `auto` (default), which is
          `operator` where the cluster has that resource.
      hypershift_metrics_agent_shards:
        type: raw
        description: "The number of agents that share the control planes. Default: 1."
      hypershift_metrics_agent_interval:
        type: raw
        description: "Seconds between the agent's scrapes. Default: 30."
