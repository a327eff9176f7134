#!/usr/bin/python
# Copyright (c) the blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: fluentd_config
short_description: Write the fluentd configuration that ships a Windows node's logs
description:
  - Writes C(fluentd.conf), C(plugins/) and C(credentials/) under O(dest), on the controller.
    Run the result as C(fluentd -c DEST/fluentd.conf -p DEST/plugins -I DEST/plugins -r boot_blindspot_plugins),
    with fluentd 1.19 or newer. The last two options keep fluentd from loading plugins from its default folder,
    which any user of a Windows server may create.
  - Records follow the ViaQ model and go where a Linux node's would.
  - C(fluentd.conf) holds no secret. Keys, passwords and tokens get files of their own, with mode C(0600).
  - Files that an earlier run wrote and this one does not need are removed. Other files stay.
author:
  - The blindspot.openshift maintainers (!UNKNOWN)
attributes:
  action:
    description: Runs on the controller, whatever the task's host.
    support: full
  check_mode:
    description: Reports what would change, and writes nothing.
    support: full
  diff_mode:
    description: Shows each changed file. Of a secret it shows only that it changes.
    support: full
  idempotent:
    description: A second run with the same options writes nothing.
    support: full
options:
  dest:
    description: The folder on the controller that receives the files. A relative one starts at the playbook's.
    type: path
    required: true
  config_dir:
    description: Where the files will be when fluentd runs. Defaults to O(dest).
    type: str
  state_dir:
    description: The node's folder for buffers, positions, rejected records and C(status.json).
    type: str
    required: true
  hostname:
    description: The Node's name.
    type: str
    required: true
  node_ip:
    description: The node's address, for C(pipeline_metadata.collector).
    type: str
  cluster_id:
    description: The cluster's ID, for C(openshift.cluster_id).
    type: str
  log_root:
    description: The folder with the node's and the pods' logs.
    type: str
    default: 'C:\var\log'
  old_log_root:
    description:
      - Where nodes logged before the Windows Machine Config Operator.
      - Defaults to C(C:\k) if O(log_root) is a Windows path.
    type: str
  runtime:
    description: V(containerd) follows the pods' files. V(docker) listens on 127.0.0.1:24224 for Docker's log driver.
    type: str
    choices: [containerd, docker]
    default: containerd
  event_channels:
    description: The Windows event channels to follow. Must be empty for fluentd on Linux.
    type: list
    elements: str
    default: [Application, System]
  extra_files:
    description: More files to follow, one record a line. An entry may also be just a path.
    type: list
    elements: dict
    default: []
    suboptions:
      path:
        description: An absolute path, in which C(*) is the only wildcard.
        type: str
        required: true
      encoding:
        description: For example V(UTF-16LE) or V(Windows-1252).
        type: str
        default: UTF-8
  buffer_limit_mib:
    description: The most disk space for undelivered records, from 16 MiB. When it is full, reading pauses.
    type: int
    default: 512
  es_host:
    description: The name or address of Elasticsearch or OpenSearch.
    type: str
    required: true
  es_port:
    description: The store's port.
    type: int
    default: 9200
  es_scheme:
    description: Whether the store speaks TLS.
    type: str
    choices: [https, http]
    default: https
  es_layout:
    description:
      - V(aliases) writes to C(infra-write) and C(app-write), which must exist.
      - V(daily) writes to the daily indices of OpenShift Logging 4.2 to 4.4.
    type: str
    choices: [aliases, daily]
    default: aliases
  es_product:
    description: Decides the C(_type) that is sent. With V(auto), fluentd asks the store.
    type: str
    choices: [auto, elasticsearch5, elasticsearch6, elasticsearch7, elasticsearch8, opensearch]
    default: auto
  es_server_name:
    description:
      - The name that the store's certificate must carry. Defaults to O(es_host).
      - If O(es_host) is an address and O(es_ca_cert) is set, the default also accepts
        C(elasticsearch.openshift-logging.svc).
    type: str
  es_ca_cert:
    description: PEM text of the CAs to trust for the store. Defaults to those that fluentd's Ruby trusts.
    type: str
  es_client_cert:
    description: PEM text of the client certificate, and of any chain after it.
    type: str
  es_client_key:
    description: PEM text of that certificate's key, without a passphrase.
    type: str
  es_username:
    description: The user for basic authentication.
    type: str
  es_password:
    description: That user's password.
    type: str
  api_url:
    description: The Kubernetes API, from which pod records get labels and the namespace's UID.
    type: str
  api_ca_cert:
    description: PEM text of the CAs to trust for the API.
    type: str
  api_token:
    description: A token that may C(get) pods and namespaces.
    type: str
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
