#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_logging_drill.py.
DOCUMENTATION = r"""
module: windows_logging_drill
short_description: Write a log line on a node, and find it in the store
version_added: 0.2.0
description:
  - This is a part of the playbook C(acceptance), and is meant for a cluster that you can spare. It cleans up
    afterwards.
  - This module is internal, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.changes
options:
  installed:
    description: Whether the host has the role. If not, nothing is tried.
    type: bool
    default: true
  credentials:
    description: The names of the credentials that the node is to have. One that is listed but not given
      stays as the node has it, and one that is given but not listed is ignored. Without this option,
      the given ones count.
    type: list
    elements: str
  es_host:
    description: The name or address of Elasticsearch or OpenSearch, as the node reaches it. Without it,
      the role looks for the cluster's own log store.
    type: str
  es_port:
    description: The port of Elasticsearch or OpenSearch. For the cluster's own Elasticsearch, the role
      finds it.
    type: int
    default: 9200
  es_scheme:
    description: Whether the store speaks TLS.
    type: str
    choices:
      - https
      - http
    default: https
  es_layout:
    description: C(aliases) writes to C(infra-write) and C(app-write), which must exist. C(daily) writes
      to the daily indices of OpenShift Logging 4.2 to 4.4.
    type: str
    choices:
      - aliases
      - daily
    default: aliases
  es_product:
    description: Decides the C(_type) that is sent. With C(auto), fluentd asks the store.
    type: str
    choices:
      - auto
      - elasticsearch5
      - elasticsearch6
      - elasticsearch7
      - elasticsearch8
      - opensearch
    default: auto
  es_server_name:
    description: The name that the store's certificate must carry. Without it, the store's host; if that
      is an address and a CA is set, C(elasticsearch.openshift-logging.svc) passes too.
    type: str
  es_ca_cert:
    description: 'The CAs to trust for the store, as PEM text or a file on the controller. Without any,
      the public ones that Ruby ships with: Windows'' certificate store is not read. It is secret, so
      it is never shown or recorded.'
    type: str
  es_client_cert:
    description: The client certificate, and any chain after it, as PEM text or a file on the controller.
      It is secret, so it is never shown or recorded.
    type: str
  es_client_key:
    description: That certificate's key, without a passphrase, as PEM text or a file on the controller.
      It is secret, so it is never shown or recorded.
    type: str
  es_username:
    description: The user, for a store that takes a password.
    type: str
  es_password:
    description: That user's password. It is secret, so it is never shown or recorded.
    type: str
  forwarder:
    description: The ClusterLogForwarder to follow. It is C(auto) for the cluster's only ready one, C(NAMESPACE/NAME),
      a C(spec) written inline, or C(none). If you give the host of an Elasticsearch, C(auto) follows
      no forwarder.
    type: raw
    default: auto
  outputs:
    description: The names of the forwarder's outputs to follow, or C(all). Without it, the role follows
      the outputs of the type C(lokiStack), or all the outputs of an inline C(spec).
    type: list
    elements: str
  secrets:
    description: 'The Secrets and ConfigMaps that an inline C(spec) refers to, as C({name: {key: value}}).
      It is secret, so it is never shown or recorded.'
    type: dict
  pod_metadata:
    description: Whether log records get their pod's labels and their namespace's UID. For that, each
      node gets a token that may read pods and namespaces.
    type: bool
    default: true
  wait:
    description: Whether to wait until the workloads run and their data arrives.
    type: bool
    default: true
  wait_timeout:
    description: The seconds that one wait may take. A Windows service gets at most 120 to come up.
    type: int
    default: 300
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Run the drill
  blindspot.openshift.windows_logging_drill:
"""

RETURN = r"""
summary:
  description: The summary for people. C(lines) has its text, and C(query) has a query to try. If the role was
    skipped, C(skipped) says why.
  returned: success
  type: dict
"""
