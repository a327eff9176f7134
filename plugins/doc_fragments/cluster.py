# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  kubeconfig:
    description: A path, or the data itself. Defaults to E(KUBECONFIG), the pod's account, then C(~/.kube/config).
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
  - Each connection option falls back to C(K8S_AUTH_) followed by its name or alias in upper case.
  - Set them for a whole play with C(module_defaults) for C(group/blindspot.openshift.cluster).
"""

    RUN = r"""
options:
  run:
    description: What the playbook asks for, as M(blindspot.openshift.role_input) returns it.
    type: dict
    required: true
    suboptions:
      operation:
        description: The playbook that runs.
        type: str
        choices: [install, upgrade, downgrade, uninstall, verify]
        default: install
      release:
        description: The collection's version.
        type: str
        required: true
      wait:
        description: Whether to wait for workloads and data.
        type: bool
        default: true
      wait_timeout:
        description: The seconds that one wait may take.
        type: int
        default: 300
      limited:
        description: Whether the run names only some hosts, and so must leave the others as they are.
        type: bool
        default: false
      requested:
        description: Whether the user named this role, so that it fails instead of being skipped where it cannot apply.
        type: bool
        default: true
attributes:
  check_mode:
    description: Lists what would change, and stores nothing.
    support: full
  diff_mode:
    description: Shows each object that changes, without the values of Secrets.
    support: full
"""

    ROLE = r"""
options:
  step:
    description:
      - V(plan) validates input and permissions, and writes nothing.
      - V(apply) makes the changes, and waits for the data.
      - V(verify) follows the data from its source to its store.
    type: str
    required: true
    choices: [plan, apply, verify]
  given:
    description: The role's variables. The action plugin fills this in, as it does O(run), O(secret) and O(programs).
    type: dict
    default: {}
  secret:
    description: The role's variables that hold secrets.
    type: dict
    default: {}
  programs:
    description: The programs' archives, in Base64.
    type: dict
    default: {}
"""
