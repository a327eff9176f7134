#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/hypershift_metrics.py.
DOCUMENTATION = r"""
module: hypershift_metrics
short_description: Collect the metrics of hosted control planes
version_added: 0.2.0
description:
  - Collects the metrics of the control planes on a HyperShift management cluster, forwards their telemetry, and
    reports the state of the fleet.
  - The options are the variables of the role C(hypershift_metrics), without that prefix. Error messages use the full
    names of the variables.
  - It checks all input and permissions before its first write. It runs once for each cluster, however many hosts of
    the play belong to it.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.options.cluster_role
  - blindspot.openshift.cluster.changes
  - blindspot.openshift.options.role
  - blindspot.openshift.options.waiting
options:
  mode:
    description: C(self_managed) collects the metrics in user workload monitoring. C(managed) runs an
      agent that sends them to Observatorium. Its reset is guarded.
    type: str
    choices:
      - self_managed
      - managed
    default: self_managed
  set:
    description: Which metrics to keep. The role also gives this set to HyperShift's operator, which then
      restarts every control-plane operator. Without it, the role follows the cluster's current set and
      leaves the operator alone.
    type: str
    choices:
      - Telemetry
      - SRE
      - All
  sre_metrics:
    description: More metrics to keep in the set C(SRE). It maps a component to a list of metric names
      or RE2 patterns. Its reset is guarded.
    type: dict
  clusters:
    description: The HostedClusters to collect from, each as C(name) or C(namespace/name). Without it,
      the role collects from all. Its reset is guarded.
    type: list
    elements: str
  silence_others:
    description: Whether to opt a control plane's namespace out of user workload monitoring even if something
      relies on it there. That may be other people's monitors and rules, the hosted cluster version operator's
      queries or, in the mode C(managed), HyperShift's telemetry and the network operator's alerts.
    type: bool
    default: false
  telemetry_url:
    description: The URL to which telemetry is sent, with the cluster's token for cloud.openshift.com.
      Its reset is guarded.
    type: str
    default: https://infogw.api.openshift.com/metrics/v1/receive
  fleet:
    description: Whether to run the exporter of HostedClusters and NodePools, with its dashboard.
    type: bool
    default: true
  fleet_alerts:
    description: Whether to add alerts about unavailable hosted clusters and NodePools.
    type: bool
    default: false
  guest_push:
    description: Whether to push the metrics of kube-apiserver, etcd and the cluster version operator
      into each hosted cluster's own Prometheus. Its reset is guarded.
    type: bool
    default: false
  guest_push_clusters:
    description: The HostedClusters to push into, each as C(name) or C(namespace/name). Without it, the
      role pushes into all that it collects from. Its reset is guarded.
    type: list
    elements: str
  guest_push_interval:
    description: The seconds between pushes.
    type: int
    default: 30
  pushgateway_image:
    description: The image of the Pushgateway in each hosted cluster. It must be version 1.5 or newer.
      Its reset is guarded.
    type: str
    default: quay.io/prometheus/pushgateway:v1.11.3
  observatorium_url:
    description: Where the mode C(managed) sends its samples. It is the tenant's whole remote-write URL,
      or only the gateway's URL if you also set the tenant's name. Its reset is guarded.
    type: str
  observatorium_tenant:
    description: The tenant's name. With it, C(/api/metrics/v1/TENANT/api/v1/receive) is added to the
      URL. Its reset is guarded.
    type: str
  observatorium_client_id:
    description: The ID of the OAuth2 client. Its reset is guarded.
    type: str
  observatorium_client_secret:
    description: The OAuth2 client's secret. It is secret, so it is never shown or recorded. Its reset
      is guarded.
    type: str
  observatorium_token_url:
    description: The OAuth2 token endpoint. Its reset is guarded.
    type: str
  observatorium_scopes:
    description: The OAuth2 scopes. Its reset is guarded.
    type: list
    elements: str
  observatorium_audience:
    description: The OAuth2 audience. Its reset is guarded.
    type: str
  observatorium_token:
    description: A bearer token, in place of OAuth2. It is secret, so it is never shown or recorded. Its
      reset is guarded.
    type: str
  observatorium_client_cert:
    description: A client certificate, as PEM text. It is secret, so it is never shown or recorded. Its
      reset is guarded.
    type: str
  observatorium_client_key:
    description: That certificate's key, as PEM text. It is secret, so it is never shown or recorded.
      Its reset is guarded.
    type: str
  observatorium_ca_cert:
    description: The CAs of the receiver and of the token endpoint, as PEM text. Without it, those of
      the agent's image. It is secret, so it is never shown or recorded. Its reset is guarded.
    type: str
  observatorium_proxy_url:
    description: An HTTP proxy for the receiver and the token endpoint. Its reset is guarded.
    type: str
  agent:
    description: How the agent runs in the mode C(managed). C(operator) makes a PrometheusAgent, C(builtin)
      makes Deployments, and C(auto) chooses C(operator) if the cluster has that resource.
    type: str
    choices:
      - auto
      - operator
      - builtin
    default: auto
  agent_shards:
    description: The number of agents that share the control planes.
    type: int
    default: 1
  agent_interval:
    description: The seconds between the agent's scrapes.
    type: int
    default: 30
  telemetry:
    description: What C(telemetry_filter) has returned. Without it, this module filters the cluster's
      allow-list itself.
    type: dict
  changed_planes:
    description: The namespaces of the hosted control planes that have changed. With it, C(reconcile)
      may leave the others unchecked. The rulebook sets it.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Collect from every hosted cluster, without the fleet exporter
  blindspot.openshift.hypershift_metrics:
    fleet: false
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
changes:
  description: What was changed in the cluster.
  returned: unless the role is skipped or only validated
  type: list
  elements: str
moves:
  description: The versions that this run changes.
  returned: success
  type: list
  elements: str
summary:
  description: The summary for people. C(lines) has its text, and C(query) has a query to try. If the role was
    skipped, C(skipped) says why.
  returned: unless only validated
  type: dict
review:
  description: The short list of what changes, with which the diff starts.
  returned: in diff mode
  type: list
  elements: str
render_again:
  description: Whether the cluster differs from what C(render) would write now. It is false unless a GitOps tool applies
    the objects.
  returned: after a change, or a check for one
  type: bool
secrets:
  description: The Secrets that the rendered objects need, each with its C(namespace), C(name) and C(keys).
  returned: after rendering
  type: list
  elements: dict
"""
