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
  - blindspot.openshift.cluster.changes
options:
  state:
    description: Whether to install the role or to remove it.
    type: str
    choices:
      - present
      - absent
    default: present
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
  operation:
    description: C(install) resets the settings that are not given, and refuses to if they are guarded.
      C(upgrade) and C(downgrade) keep them as they were installed, and each refuses the other's direction.
      C(reconcile) goes by the recorded settings and versions alone. C(render) decides as C(install) does,
      but writes files and only reads the cluster.
    type: str
    choices:
      - install
      - upgrade
      - downgrade
      - reconcile
      - uninstall
      - render
    default: install
  validate_only:
    description: Whether to stop after checking the input and the permissions.
    type: bool
    default: false
  required:
    description: Whether to fail, instead of skipping, where the role does not apply.
    type: bool
    default: true
  tools_image:
    description: The image with Python 3.9 or newer that our pods run on. Without it, they use the cluster's
      C(openshift/tools), which is new enough from OpenShift 4.16.
    type: str
  wait:
    description: Whether to wait until the workloads run and their data arrives.
    type: bool
    default: true
  wait_timeout:
    description: The seconds that one wait may take. A Windows service gets at most 120 to come up.
    type: int
    default: 300
  objects:
    description: Who applies the cluster's objects. With C(applied), the playbooks do. With C(external),
      a GitOps tool applies what C(render) has written. If it is not given, the playbooks other than C(install)
      keep the recorded way. Its reset is guarded.
    type: str
    choices:
      - applied
      - external
    default: applied
  reset:
    description: The guarded settings that this run may return to their defaults, as the names of their
      variables, or C(all).
    type: list
    elements: str
  render_dir:
    description: The folder on the controller into which C(render) writes. Each cluster needs its own.
    type: str
  render_merge:
    description: Your own file for each shared ConfigMap, by the ConfigMap's name. C(render) merges our
      keys into it.
    type: dict
  telemetry:
    description: What C(telemetry_filter) has returned. Without it, this module filters the cluster's
      allow-list itself.
    type: dict
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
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
