#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/win_fluentd.py.
DOCUMENTATION = r"""
module: win_fluentd
short_description: Install, change or remove fluentd on a Windows host
version_added: 0.2.0
description:
  - Installs, upgrades, downgrades, configures or removes fluentd, and waits until the store confirms a record. The
    package is downloaded on the controller.
  - If the service does not come up healthy, the host goes back to its earlier version and configuration. An
    unchanged host costs one remote call.
  - It takes the configuration from a folder that M(blindspot.openshift.fluentd_config) has written. It needs no
    cluster, unless O(job), O(lock) or O(record_as) is set.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.job
  - blindspot.openshift.options.node
  - blindspot.openshift.cluster.changes
  - blindspot.openshift.options.waiting
options:
  state:
    description: C(absent) puts the host back as it was before the first run. C(stopped) keeps fluentd
      from sending, and leaves its positions and buffers.
    type: str
    choices:
      - present
      - absent
      - stopped
    default: present
  src:
    description: The folder on the controller that C(fluentd_config) has written. Needed to install.
    type: str
  runtime:
    description: C(docker) also points Docker's log driver at fluentd.
    type: str
    choices:
      - containerd
      - docker
    default: containerd
  docker_version:
    description: Docker's version, which decides the names of the log driver's options.
    type: str
  metrics_port:
    description: The C(metrics_port) of the configuration, to be opened in the firewall.
    type: int
  allowed_sources:
    description: The networks that may reach that port. Without any, it stays closed.
    type: list
    elements: str
  accounts:
    description: The node's ServiceAccounts, as a C(job) has them. Unless it holds a working token of
      the first, it gets one.
    type: list
    elements: str
  accounts_namespace:
    description: Their namespace.
    type: str
  hint:
    description: A sentence that is added to the error if no record arrives.
    type: str
  package_url:
    description: fluent-package's MSI or fluentd's gem, as a URL or a file on the controller. C({version})
      in it is replaced by the version. Without it, the MSI comes from fluentd's download site.
    type: str
  version:
    description: The version of fluent-package, 6.0.0 or newer, or of the gem, 1.19.0 or newer. Without
      it, the version is that of the package that you name, or else the one that this release pins.
    type: str
  checksum:
    description: The package's SHA-256.
    type: str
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
    description: The event channels that the configuration follows, and that the host must have.
    type: list
    elements: str
    default:
      - Application
      - System
"""

EXAMPLES = r"""
- name: Render the configuration on the controller
  blindspot.openshift.fluentd_config:
    dest: "{{ playbook_dir }}/{{ inventory_hostname }}"
    hostname: "{{ inventory_hostname }}"
    es_host: 192.0.2.2
    es_ca_cert: "{{ playbook_dir }}/ca-bundle.crt"
    es_client_cert: "{{ playbook_dir }}/tls.crt"
    es_client_key: "{{ playbook_dir }}/tls.key"
  register: configuration

- name: Run fluentd with it
  blindspot.openshift.win_fluentd:
    src: "{{ configuration.dest }}"
    package_url: "{{ windows_logging_package_url | default(omit) }}"
"""

RETURN = r"""
job:
  description: The finished job, for M(blindspot.openshift.windows_register) or M(blindspot.openshift.health_info).
  returned: with O(job)
  type: dict
changes:
  description: What was done on the host.
  returned: unless O(verify=true)
  type: list
  elements: str
reboot_required:
  description: Whether the installer asks for a reboot. The module never reboots the host.
  returned: success
  type: bool
hops:
  description: The findings about the host. Each has the name of the check as C(hop), and a C(state), a C(detail) and
    a C(fix).
  returned: with O(verify=true)
  type: list
  elements: dict
review:
  description: The short list of what changes, with which the diff starts.
  returned: in diff mode
  type: list
  elements: str
"""
