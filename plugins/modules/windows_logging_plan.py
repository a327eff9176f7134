#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_logging_plan.py.
DOCUMENTATION = r"""
module: windows_logging_plan
short_description: Decide what the role windows_logging does with one host
version_added: 0.2.0
description:
  - This step of the role C(windows_logging) checks the role's variables, and decides the host's job, such as to
    install, to remove or to skip. The options are those variables without their prefix. For C(upgrade), C(downgrade)
    and C(verify), it adds the settings that the host was installed with.
  - It downloads the installer that you name or that the host needs, so that a wrong one is refused before anything
    changes. It also finds where the logs go, and checks the login there. It does not contact the host.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.options.plan
  - blindspot.openshift.cluster.reads
  - blindspot.openshift.options.role
  - blindspot.openshift.options.waiting
options:
  node_ip:
    description: The node's address, as log records show it. Set it for each host. Without it, the role
      uses the Node's InternalIP. Its reset is guarded.
    type: str
  package_url:
    description: fluent-package's MSI or fluentd's gem, as a URL or a file on the controller. C({version})
      in it is replaced by the version. Without it, the MSI comes from fluentd's download site.
    type: str
  version:
    description: The version of fluent-package, 6.0.0 or newer, or of the gem, 1.19.0 or newer. Without
      it, the version is that of the package that you name, or else the one that this release pins. Its
      reset is guarded.
    type: str
  checksum:
    description: The package's SHA-256.
    type: str
  forwarder:
    description: The ClusterLogForwarder to follow. It is C(auto) for the cluster's only ready one, C(NAMESPACE/NAME),
      a C(spec) written inline, or C(none). If you give the host of an Elasticsearch, C(auto) follows
      no forwarder. Its reset is guarded.
    type: raw
    default: auto
  outputs:
    description: The names of the forwarder's outputs to follow, or C(all). Without it, the role follows
      the outputs of the type C(lokiStack), or all the outputs of an inline C(spec). Its reset is guarded.
    type: list
    elements: str
  secrets:
    description: 'The Secrets and ConfigMaps that an inline C(spec) refers to, as C({name: {key: value}}).
      It is secret, so it is never shown or recorded. Its reset is guarded.'
    type: dict
  es_host:
    description: The name or address of Elasticsearch or OpenSearch, as the node reaches it. Without it,
      the role looks for the cluster's own log store. Its reset is guarded.
    type: str
  es_port:
    description: The port of Elasticsearch or OpenSearch. For the cluster's own Elasticsearch, the role
      finds it. Its reset is guarded.
    type: int
    default: 9200
  es_scheme:
    description: Whether the store speaks TLS. Its reset is guarded.
    type: str
    choices:
      - https
      - http
    default: https
  es_layout:
    description: C(aliases) writes to C(infra-write) and C(app-write), which must exist. C(daily) writes
      to the daily indices of OpenShift Logging 4.2 to 4.4. Its reset is guarded.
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
      is an address and a CA is set, C(elasticsearch.openshift-logging.svc) passes too. Its reset is guarded.
    type: str
  es_ca_cert:
    description: 'The CAs to trust for the store, as PEM text or a file on the controller. Without any,
      the public ones that Ruby ships with: Windows'' certificate store is not read. It is secret, so
      it is never shown or recorded. Its reset is guarded.'
    type: str
  es_client_cert:
    description: The client certificate, and any chain after it, as PEM text or a file on the controller.
      It is secret, so it is never shown or recorded. Its reset is guarded.
    type: str
  es_client_key:
    description: That certificate's key, without a passphrase, as PEM text or a file on the controller.
      It is secret, so it is never shown or recorded. Its reset is guarded.
    type: str
  es_username:
    description: The user, for a store that takes a password. Its reset is guarded.
    type: str
  es_password:
    description: That user's password. It is secret, so it is never shown or recorded. Its reset is guarded.
    type: str
  runtime:
    description: The node's container runtime. C(auto) takes the one that the Node reports. Its reset
      is guarded.
    type: str
    choices:
      - auto
      - containerd
      - docker
    default: auto
  restart_docker:
    description: Whether to restart Docker when a change of its log driver needs that. A restart kills
      the node's pods.
    type: bool
    default: false
  discard_undelivered:
    description: Whether removing the role may delete the records that the node could not deliver. Without
      it, the run waits for them, and leaves a node that still has some.
    type: bool
    default: false
  event_channels:
    description: The Windows event channels to follow. C(Security) counts as audit logs. For fluentd on
      Linux, there must be none. Its reset is guarded.
    type: list
    elements: str
    default:
      - Application
      - System
  extra_files:
    description: 'More files to follow, with one record on each line. An entry is an absolute path, in
      which C(*) is the only wildcard, or a mapping with C(path) and any of these: C(encoding), which
      is UTF-8 by default; C(format), which is C(line), C(w3c) or C(json); and C(name), the identifier
      that its records get. Its reset is guarded.'
    type: list
    elements: raw
    default: []
  masks:
    description: What to replace in every record before it reaches the node's disk. An entry is C(cards),
      C(passwords), or a mapping with C(pattern) and C(replacement). Its reset is guarded.
    type: list
    elements: raw
    default: []
  record_transformer:
    description: Fields to set or remove, through fluentd's plugin of that name. An entry has C(record),
      C(remove_keys) and C(sources), which are any of C(kubelet), C(node), C(pods), C(events), C(extra_files),
      and by default all. Its reset is guarded.
    type: list
    elements: dict
    default: []
  buffer_limit_mib:
    description: The disk space for undelivered records, which the outputs share equally.
    type: int
    default: 512
  pod_metadata:
    description: Whether log records get their pod's labels and their namespace's UID. For that, each
      node's own account may read pods and namespaces. Its reset is guarded.
    type: bool
    default: true
  api_url:
    description: The URL of the API server, as the node reaches it. Without it, the role uses the cluster's
      internal address. Its reset is guarded.
    type: str
  metrics:
    description: Whether fluentd serves metrics about itself to Prometheus. The role's alerts depend on
      them. Its reset is guarded.
    type: bool
    default: true
  metrics_port:
    description: The port for fluentd's metrics. It must be from 9000 to 9999, the range that OpenShift
      keeps open between nodes. Its reset is guarded.
    type: int
    default: 9183
  event_router:
    description: Whether to deploy the event router, which turns Kubernetes events into log lines. It
      is left out if the cluster already has one. Its reset is guarded.
    type: bool
    default: false
  event_router_image:
    description: The event router's image. Its reset is guarded.
    type: str
    default: registry.redhat.io/openshift-logging/eventrouter-rhel9:v0.4
"""

EXAMPLES = r"""
- name: Decide the job
  blindspot.openshift.windows_logging_plan:
    operation: upgrade
  register: plan
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
job:
  description: The value for the option C(job) of the later steps. It holds no secret, and lasts for this run.
  returned: success
  type: dict
settings:
  description: The settings that apply to the host, without secrets. A null value stands for the default.
  returned: success
  type: dict
contacts_node:
  description: Whether there is anything to do or to look at on the host.
  returned: success
  type: bool
configures_node:
  description: Whether the work on the host needs RV(settings). A removal does not.
  returned: success
  type: bool
needs_preparing:
  description: Whether M(blindspot.openshift.windows_prepare) has to make something first.
  returned: success
  type: bool
state:
  description: The value for the option C(state) of the module that works on the host.
  returned: success
  type: str
verify:
  description: The value for the option C(verify) of the module that works on the host.
  returned: success
  type: bool
record_as:
  description: The value for the option C(record_as) of the module that works on the host. It is null for a known node.
  returned: success
  type: dict
scratch_dir:
  description: A private folder on the controller for this host, which is deleted when the run ends.
  returned: success
  type: str
"""
