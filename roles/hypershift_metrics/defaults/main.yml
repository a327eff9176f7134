---
# Written by `make docs`, from the table in the role's settings.py.
# Nothing is set here, so that `upgrade` can tell a given value from a default.

# Whether to install the role or to remove it.
# hypershift_metrics_state: present

# `self_managed` collects the metrics in user workload monitoring. `managed` runs an agent that sends them to
# Observatorium.
# hypershift_metrics_mode: self_managed

# Which metrics to keep. The role also gives this set to HyperShift's operator, which then restarts every
# control-plane operator. Without it, the role follows the cluster's current set and leaves the operator alone.
# hypershift_metrics_set:

# More metrics to keep in the set `SRE`. It maps a component to a list of metric names or RE2 patterns.
# hypershift_metrics_sre_metrics:

# The HostedClusters to collect from, each as `name` or `namespace/name`. Without it, the role collects from
# all.
# hypershift_metrics_clusters:

# Whether to opt a control plane's namespace out of user workload monitoring even if something relies on it
# there. That may be other people's monitors and rules, the hosted cluster version operator's queries or, in the
# mode `managed`, HyperShift's telemetry and the network operator's alerts.
# hypershift_metrics_silence_others: false

# The URL to which telemetry is sent, with the cluster's token for cloud.openshift.com.
# hypershift_metrics_telemetry_url: 'https://infogw.api.openshift.com/metrics/v1/receive'

# Whether to run the exporter of HostedClusters and NodePools, with its dashboard.
# hypershift_metrics_fleet: true

# Whether to add alerts about unavailable hosted clusters and NodePools.
# hypershift_metrics_fleet_alerts: false

# Whether to push the metrics of kube-apiserver, etcd and the cluster version operator into each hosted
# cluster's own Prometheus.
# hypershift_metrics_guest_push: false

# The HostedClusters to push into, each as `name` or `namespace/name`. Without it, the role pushes into all that
# it collects from.
# hypershift_metrics_guest_push_clusters:

# The seconds between pushes.
# hypershift_metrics_guest_push_interval: 30

# The image of the Pushgateway in each hosted cluster. It must be version 1.5 or newer.
# hypershift_metrics_pushgateway_image: 'quay.io/prometheus/pushgateway:v1.11.3'

# Where the mode `managed` sends its samples. It is the tenant's whole remote-write URL, or only the gateway's
# URL if you also set the tenant's name.
# hypershift_metrics_observatorium_url:

# The tenant's name. With it, `/api/metrics/v1/TENANT/api/v1/receive` is added to the URL.
# hypershift_metrics_observatorium_tenant:

# The ID of the OAuth2 client.
# hypershift_metrics_observatorium_client_id:

# The OAuth2 client's secret.
# hypershift_metrics_observatorium_client_secret:

# The OAuth2 token endpoint.
# hypershift_metrics_observatorium_token_url:

# The OAuth2 scopes.
# hypershift_metrics_observatorium_scopes:

# The OAuth2 audience.
# hypershift_metrics_observatorium_audience:

# A bearer token, in place of OAuth2.
# hypershift_metrics_observatorium_token:

# A client certificate, as PEM text.
# hypershift_metrics_observatorium_client_cert:

# That certificate's key, as PEM text.
# hypershift_metrics_observatorium_client_key:

# The CAs of the receiver and of the token endpoint, as PEM text. Without it, those of the agent's image.
# hypershift_metrics_observatorium_ca_cert:

# An HTTP proxy for the receiver and the token endpoint.
# hypershift_metrics_observatorium_proxy_url:

# How the agent runs in the mode `managed`. `operator` makes a PrometheusAgent, `builtin` makes Deployments, and
# `auto` chooses `operator` if the cluster has that resource.
# hypershift_metrics_agent: auto

# The number of agents that share the control planes.
# hypershift_metrics_agent_shards: 1

# The seconds between the agent's scrapes.
# hypershift_metrics_agent_interval: 30
