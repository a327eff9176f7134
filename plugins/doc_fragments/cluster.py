# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  kubeconfig:
    description: A path, or the data itself. Defaults to E(KUBECONFIG), C(~/.kube/config), then the pod's account.
    type: raw
  context:
    description: The kubeconfig's context to use.
    type: str
  cluster:
    description:
      - What is given here wins over O(kubeconfig) and O(context).
      - The roles pass their variables this way, because Ansible drops an option's C(module_defaults) when a task omits
        its value.
    type: dict
    suboptions:
      kubeconfig:
        description: A path, or the data itself.
        type: raw
      context:
        description: The kubeconfig's context to use.
        type: str
  host:
    description: The API server's URL. Together with credentials, it replaces the kubeconfig.
    type: str
  api_key:
    description: A bearer token.
    type: str
  username:
    description: The user for basic authentication.
    type: str
  password:
    description: The password for basic authentication.
    type: str
  validate_certs:
    description: Whether to verify the API server's certificate.
    type: bool
    aliases: [verify_ssl]
  ca_cert:
    description: The file with the CA of the API server's certificate.
    type: path
    aliases: [ssl_ca_cert]
  client_cert:
    description: The file with a client certificate.
    type: path
    aliases: [cert_file]
  client_key:
    description: The file with the client certificate's key.
    type: path
    aliases: [key_file]
  proxy:
    description: The URL of an HTTP proxy.
    type: str
  no_proxy:
    description: Comma-separated hosts that bypass the proxy.
    type: str
  proxy_headers:
    description: Headers for the proxy.
    type: dict
    suboptions:
      proxy_basic_auth:
        description: C(user:password), sent as Proxy-Authorization.
        type: str
      basic_auth:
        description: C(user:password), sent as Authorization.
        type: str
      user_agent:
        description: The User-Agent.
        type: str
  persist_config:
    description: Whether to save a refreshed token into the kubeconfig.
    type: bool
  impersonate_user:
    description: The user to act as.
    type: str
  impersonate_groups:
    description: The groups to act as.
    type: list
    elements: str
requirements:
  - kubernetes
  - openshift
notes:
  - The cluster is reached from the controller, whatever the host.
  - Each connection option falls back to C(K8S_AUTH_) followed by its name or alias in upper case.
  - Set them for a whole play with C(module_defaults) for C(group/blindspot.openshift.cluster).
"""

    CHANGES = r"""
options: {}
attributes:
  check_mode:
    description: Lists what would change, and stores nothing.
    support: full
  diff_mode:
    description: Shows what changes, without any secret.
    support: full
"""

    READS = r"""
options: {}
attributes:
  check_mode:
    description: Changes nothing in any mode.
    support: full
  diff_mode:
    description: Changes nothing, so has no difference to show.
    support: none
"""

    JOB = r"""
options:
  job:
    description:
      - The host's C(job), from the role's plan in this same run. It has all that the module needs, so no other option
        is required, and the cluster is the plan's.
      - The host then changes only while that plan is current, and the cluster's record follows each change at once.
    type: dict
    version_added: 0.3.0
"""

    JOBS = r"""
options:
  jobs:
    description:
      - The jobs of the hosts, best from the lookup P(blindspot.openshift.jobs#lookup). Give the task C(run_once).
      - Each job names its own cluster. If only some clusters refuse, the task returns their hosts under C(refused),
        each with its message, because its own failure would end the whole play. A later task must fail those hosts.
    type: list
    elements: dict
    version_added: 0.3.0
"""
