#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/fluentd_config.py.
DOCUMENTATION = r"""
module: fluentd_config
short_description: Write the fluentd configuration that ships a Windows node's logs
version_added: 0.1.0
description:
  - Writes C(fluentd.conf), C(plugins/) and C(credentials/) under O(dest), on the controller.
    M(blindspot.openshift.win_fluentd) installs such a folder, by the file C(win_fluentd.json) in it.
  - To run it yourself, use C(fluentd -c DEST/fluentd.conf -p DEST/plugins -I DEST/plugins -r
    boot_blindspot_plugins), with fluentd 1.19 or newer. The last two options keep fluentd from loading plugins from
    its default folder, which any user of a Windows server may create.
  - The log records follow ViaQ, the data model of OpenShift Logging, and go where a Linux node's records would.
  - C(fluentd.conf) holds no secret. Keys, passwords and tokens get files of their own, with mode C(0600).
  - Files that an earlier run wrote and this one does not need are removed. Other files stay.
  - A cluster is contacted only for O(from_secrets), O(cluster_proxy), and a forwarder that refers to objects in it.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.job
  - blindspot.openshift.options.store
  - blindspot.openshift.cluster.changes
options:
  hostname:
    description: The Node's name. It is required without a C(job).
    type: str
  config_dir:
    description: Where the files will be when fluentd runs. Without it, C(dest); C(win_fluentd) moves
      them itself.
    type: str
  state_dir:
    description: The node's folder for buffers, positions, rejected records and C(status.json).
    type: str
    default: C:/Program Files/blindspot/windows_logging/state
  log_root:
    description: The folder with the node's and the pods' logs.
    type: str
    default: C:/var/log
  old_log_root:
    description: Where nodes logged before the Windows Machine Config Operator. Without it, C(C:/k) if
      C(log_root) is a Windows path.
    type: str
  node_ip:
    description: The node's address, for C(pipeline_metadata.collector).
    type: str
  cluster_id:
    description: The cluster's ID, for C(openshift.cluster_id). With C(from_secrets), any other cluster
      is refused.
    type: str
  runtime:
    description: C(containerd) follows the pods' files. C(docker) listens on 127.0.0.1:24224 for Docker's
      log driver.
    type: str
    choices:
      - containerd
      - docker
    default: containerd
  extra_files:
    description: 'More files to follow, with one record on each line. An entry is an absolute path, in
      which C(*) is the only wildcard, or a mapping with C(path) and any of these: C(encoding), which
      is UTF-8 by default; C(format), which is C(line), C(w3c) or C(json); and C(name), the identifier
      that its records get.'
    type: list
    elements: raw
    default: []
  masks:
    description: What to replace in every record before it reaches the node's disk. An entry is C(cards),
      C(passwords), or a mapping with C(pattern) and C(replacement).
    type: list
    elements: raw
    default: []
  record_transformer:
    description: Fields to set or remove, through fluentd's plugin of that name. An entry has C(record),
      C(remove_keys) and C(sources), which are any of C(kubelet), C(node), C(pods), C(events), C(extra_files),
      and by default all.
    type: list
    elements: dict
    default: []
  buffer_limit_mib:
    description: The disk space for undelivered records, which the outputs share equally.
    type: int
    default: 512
  metrics_port:
    description: A port on which fluentd serves its state to Prometheus.
    type: int
  es_host:
    description: The name or address of Elasticsearch or OpenSearch, as the node reaches it.
    type: str
  es_port:
    description: The store's port.
    type: int
    default: 9200
  api_url:
    description: The Kubernetes API, from which pod records get labels and the namespace's UID.
    type: str
  api_ca_cert:
    description: PEM text of the CAs to trust for the API.
    type: str
  api_token:
    description: A token that may C(get) pods and namespaces. It is secret, so it is never shown or recorded.
    type: str
  dest:
    description: The folder on the controller that receives the files. A relative one starts at the playbook's.
      With a C(job), the default is a private one that goes when the run ends.
    type: str
  forwarder:
    description: A ClusterLogForwarder's C(spec), or the C(NAMESPACE/NAME) of one in the cluster. It can
      replace C(es_host).
    type: raw
  outputs:
    description: The names of the forwarder's outputs to follow. Without it, all of them.
    type: list
    elements: str
  cluster_proxy:
    description: Whether the forwarder's outputs use the cluster's proxy, as on Linux nodes.
    type: bool
    default: false
  writer_token:
    description: Without a C(job), the token for the outputs that log in as a ServiceAccount, as a LokiStack's
      does. It is secret, so it is never shown or recorded.
    type: str
  from_secrets:
    description: Credentials to read from the cluster, each under its option's name as C(NAMESPACE/NAME/KEY).
      That keeps them out of registered variables.
    type: dict
"""

EXAMPLES = r"""
- name: Render a node's configuration, to be copied to C:\fluentd
  blindspot.openshift.fluentd_config:
    dest: "{{ playbook_dir }}/win-1"
    config_dir: 'C:\fluentd'
    state_dir: 'C:\fluentd-state'
    hostname: win-1
    es_host: 192.0.2.10
    es_ca_cert: "{{ lookup('ansible.builtin.file', 'ca-bundle.crt') }}"
    es_client_cert: "{{ lookup('ansible.builtin.file', 'tls.crt') }}"
    es_client_key: "{{ lookup('ansible.builtin.file', 'tls.key') }}"
    extra_files:
      - path: 'C:\app\logs\*.log'
        encoding: UTF-16LE

- name: Render a configuration that follows a forwarder's spec
  blindspot.openshift.fluentd_config:
    dest: "{{ playbook_dir }}/win-2"
    hostname: win-2
    forwarder:
      outputs:
        - name: own
          type: loki
          loki:
            url: https://loki.example.com
            authentication:
              token: {from: secret, secret: {name: loki, key: bearer}}
      pipelines:
        - {name: all, inputRefs: [application, infrastructure], outputRefs: [own]}
    secrets:
      loki: {bearer: a-token}

- name: Render a configuration that runs on Linux, over a copy of a node's logs
  blindspot.openshift.fluentd_config:
    dest: "{{ playbook_dir }}/trial/config"
    log_root: "{{ playbook_dir }}/trial/log"
    state_dir: "{{ playbook_dir }}/trial/state"
    hostname: win-1
    es_host: localhost
    es_port: 9200
    es_scheme: http
    event_channels: []
"""

RETURN = r"""
dest:
  description: The folder that holds the files, as an absolute path.
  type: str
  returned: success
files:
  description: The configuration's files, relative to O(dest).
  type: list
  elements: str
  returned: success
secret_files:
  description: Those of RV(files) that only fluentd's user may read.
  type: list
  elements: str
  returned: success
  sample: [credentials/store-client.key]
"""
