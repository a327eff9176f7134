# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


# `make docs` writes the options that several modules have alike, from their tables.
class ModuleDocFragment:
    WAITING = r"""
options:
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

    ROLE = r"""
options:
  state:
    description: Whether to install the role or to remove it.
    type: str
    choices:
      - present
      - absent
    default: present
  required:
    description: Whether to fail, instead of skipping, where the role does not apply.
    type: bool
    default: true
  check_variables:
    description: Whether to refuse a mistyped variable with the role's prefix, or ours.
    type: bool
    default: false
  journal:
    description: 'For our playbooks: whether to keep the result for their summary.'
    type: bool
    default: false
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
  stack:
    description: The monitoring stack that gets our metrics and alerts. Red Hat supports only C(user_workload).
      If it is not given, a role stays where it is, and a new one joins those that are under C(user_workload).
    type: str
    choices:
      - platform
      - user_workload
    default: platform
  tools_image:
    description: The image with Python 3.9 or newer that our pods run on. Without it, they use the cluster's
      C(openshift/tools), which is new enough from OpenShift 4.16.
    type: str
"""

    CLUSTER_ROLE = r"""
options:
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
  stands_for_cluster:
    description: Whether the host is only a name for its cluster, and no machine.
    type: bool
    default: false
  render_dir:
    description: The folder on the controller into which C(render) writes. Each cluster needs its own.
    type: str
  render_merge:
    description: Your own file for each shared ConfigMap, by the ConfigMap's name. C(render) merges our
      keys into it.
    type: dict
  render_source:
    description: 'Where Argo CD finds the rendered folder: the repository''s C(url), and optionally the
      C(path) in it and the C(revision). Without them, they are the folder''s path in its Git checkout,
      and C(HEAD).'
    type: dict
"""

    PLAN = r"""
options:
  node_name:
    description: The host's Node. Without it, the one that matches the host's name or address.
    type: str
  allowed_sources:
    description: The networks that the firewall admits. Without it, the cluster's node and pod networks.
      Its reset is guarded.
    type: list
    elements: str
  node_info:
    description: What C(windows_node_info) has returned. Without it, this finds the Node.
    type: dict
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
      - verify
    default: install
  limited:
    description: Whether the run has only some of the nodes, and so must leave the others alone.
    type: bool
    default: false
  cache_dir:
    description: Where installers with a checksum are kept.
    type: str
    default: ~/.cache/blindspot.openshift
  installers_dir:
    description: A folder whose files are used in place of URLs that end in their names.
    type: str
  require_checksums:
    description: Whether to refuse an installer whose checksum is neither given nor pinned.
    type: bool
    default: false
  forget_nodes:
    description: The Windows nodes that have left the cluster and whose machines are destroyed, or C(all).
      No run then warns of what we had put on them.
    type: list
    elements: str
"""

    NODE = r"""
options:
  verify:
    description: Whether to change nothing, and return the findings about the host as C(hops).
    type: bool
    default: false
  record_as:
    description: The C(role), C(node), C(ip) and C(has_node) under which the cluster's record notes this
      host before its first change, so that C(uninstall) finds it even after an interruption.
    type: dict
  lock:
    description: A Lease in the cluster to hold while the host changes, so that two runs take turns.
    type: str
  tls_secret:
    description: A TLS Secret in the cluster, as C(NAMESPACE/NAME), with which the metrics port serves
      HTTPS.
    type: str
  login_secret:
    description: The Secret, as C(NAMESPACE/NAME), with the C(username) and C(password) that the port
      asks for.
    type: str
  password_secret:
    description: The Secret, as C(NAMESPACE/NAME), with the C(password) that is to follow that one.
    type: str
  cache_dir:
    description: Where installers with a checksum are kept.
    type: str
    default: ~/.cache/blindspot.openshift
  installers_dir:
    description: A folder whose files are used in place of URLs that end in their names.
    type: str
  require_checksums:
    description: Whether to refuse an installer whose checksum is neither given nor pinned.
    type: bool
    default: false
"""

    STORE = r"""
options:
  event_channels:
    description: The Windows event channels to follow. C(Security) counts as audit logs. For fluentd on
      Linux, there must be none.
    type: list
    elements: str
    default:
      - Application
      - System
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
  secrets:
    description: 'The Secrets and ConfigMaps that an inline C(spec) refers to, as C({name: {key: value}}).
      It is secret, so it is never shown or recorded.'
    type: dict
  credentials:
    description: The names of the credentials that the node is to have. One that is listed but not given
      stays as the node has it, and one that is given but not listed is ignored. Without this option,
      the given ones count.
    type: list
    elements: str
"""
