"""The inventory plugin's hosts, against servers as they come and as admins have changed them."""

import json
import os
import subprocess

import pytest
import winrm

from lab import windows
from lab.api import manifest
from lab.pki import Authority
from support.playbooks import play
from support.reader import Reader
from support.windows import over_ssh

pytestmark = pytest.mark.lab("windows")
OPERATOR = "openshift-windows-machine-config-operator"
ADDRESS = windows.NODES["win-a"]
# In place of pykerberos. It has no ticket, so Ansible goes on to NTLM.
KERBEROS = """
GSS_C_MUTUAL_FLAG = GSS_C_SEQUENCE_FLAG = GSS_C_DELEG_FLAG = 0
class GSSError(Exception): pass
def authGSSClientInit(service, **options):
    open("asked", "a").write(service + "\\n")
    raise GSSError("no ticket")
"""


@pytest.fixture
def ansible(tmp_path):
    """Runs a module on the plugin's hosts. A second inventory, read after the plugin's, holds `variables`."""
    (tmp_path / "windows_nodes.yml").write_text("plugin: blindspot.openshift.windows_nodes\n")

    def run(*arguments, group="all", env=None, fails=False, **variables):
        (tmp_path / "later.yml").write_text(json.dumps({group: {"vars": variables}}))
        done = subprocess.run(
            ["ansible", "-i", "windows_nodes.yml", "-i", "later.yml", *arguments],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def password():
    return {"ansible_user": os.environ["LAB_WINDOWS_USER"], "ansible_password": os.environ["LAB_WINDOWS_PASSWORD"]}


@pytest.fixture
def managed(api):
    label = "windowsmachineconfig.openshift.io/byoh"
    api.patch("Node", "win-b", None, {"metadata": {"labels": {label: "true"}}})
    yield
    api.patch("Node", "win-b", None, {"metadata": {"labels": {label: None}}})


def answers(host):
    return host, "-m", "ansible.builtin.raw", "-a", "hostname"


@pytest.mark.parametrize("login", [{"transport": "basic"}, {"transport": "ntlm", "message_encryption": "never"}])
def test_the_labs_server_refuses_what_a_stock_one_refuses(login, password):
    with pytest.raises(winrm.exceptions.InvalidCredentialsError):
        winrm.Session(ADDRESS, tuple(password.values()), **login).protocol.open_shell()


def test_a_password_is_all_that_a_stock_server_needs(ansible, password):
    assert "rc=0" in ansible(*answers("win-a"), **password)


def test_a_server_with_https_and_basic_needs_no_new_variable(ansible, password, tmp_path):
    authority = Authority("company", tmp_path)
    with windows.https_listener("win-a", *authority.issue("win-a", ADDRESS)):
        output = ansible(*answers("win-a"), "-vvvvv", env={"REQUESTS_CA_BUNDLE": str(authority.cert)}, **password)
    assert f"transport=ssl endpoint=https://{ADDRESS}:5986" in output


def test_a_key_is_all_that_the_operators_node_needs(ansible, managed):
    key = {name: value for name, value in over_ssh().items() if name.startswith("ansible_ssh_")}
    assert "rc=0" in ansible(*answers("win-b"), **key)


def test_the_walkthroughs_files_give_each_kind_of_node_its_own_login(managed, tmp_path):
    reader = Reader(tmp_path, ANSIBLE_SSH_ARGS=over_ssh()["ansible_ssh_args"])
    result = reader.follow("1-start/walkthrough.md", "2. Write the inventory")
    assert ("win-a | SUCCESS" in result, "win-b | SUCCESS" in result) == (True, True)
    hosts = json.loads(reader.run("ansible-inventory -i inventory --list").output)["_meta"]["hostvars"]
    logins = {name: hosts[name].keys() & {"ansible_password", "ansible_ssh_private_key_file"} for name in windows.NODES}
    assert logins == {"win-a": {"ansible_password"}, "win-b": {"ansible_ssh_private_key_file"}}


@pytest.mark.parametrize(
    ("variables", "name"),
    [({}, "win-a.corp.example"), ({"ansible_winrm_kerberos_hostname_override": "mine.example"}, "mine.example")],
)
def test_kerberos_asks_for_a_ticket_under_the_nodes_name(ansible, api, tmp_path, variables, name):
    (tmp_path / "kerberos.py").write_text(KERBEROS)
    addresses = api.get("Node", "win-a")["status"]["addresses"]
    named = [*addresses, {"type": "InternalDNS", "address": "win-a.corp.example"}]
    api.patch("Node", "win-a", None, {"status": {"addresses": named}}, "/status")
    login = {"ansible_user": "ops@CORP.EXAMPLE", "ansible_password": "x", "ansible_winrm_kinit_mode": "manual"}
    try:
        ansible(*answers("win-a"), env={"PYTHONPATH": str(tmp_path)}, fails=True, **login, **variables)
    finally:
        api.patch("Node", "win-a", None, {"status": {"addresses": addresses}}, "/status")
    assert set((tmp_path / "asked").read_text().split()) == {f"HTTP@{name}"}


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        ("label_selectors: [stage=trial]", "label_selectors is not a known setting. Did you mean label_selector?"),
        ("cluster: {contxt: trial}", "cluster.contxt is not a known setting. Did you mean cluster.context?"),
        ("cluster: {context: trial}", "trial"),
    ],
)
def test_no_key_of_the_inventorys_file_is_ignored(tmp_path, line, refusal):
    source = tmp_path / "windows_nodes.yml"
    source.write_text(f"plugin: blindspot.openshift.windows_nodes\nverify_ssl: true\nstrict: true\n{line}\n")
    result = play("verify", inventory=source, fails=True)
    assert (refusal in result, "win-a" in result) == (True, False), result


def test_the_users_own_settings_win_wherever_they_are(ansible, managed):
    show = ("-m", "ansible.builtin.debug", "-a", "msg='<{{ ansible_winrm_port }} {{ ansible_winrm_transport }}>'")
    assert "<443 credssp>" in ansible("win-a", *show, ansible_port="{{ 443 }}", ansible_winrm_transport="credssp")
    user = ("win-b", "-m", "ansible.builtin.debug", "-a", "msg='<{{ ansible_user }}>'")
    assert "<mine>" in ansible(*user, group="windows", ansible_user="mine")
    assert "<mine>" in ansible(*user, "--user=mine")


def test_the_operators_user_follows_the_platform_and_its_list_of_hosts(ansible, api):
    nodes = [manifest("Node", name, spec={"providerID": f"azure:///{name}"}) for name in ("machine", "own")]
    for node in nodes:
        node["metadata"]["labels"] = {"kubernetes.io/os": "windows", "windowsmachineconfig.openshift.io/x": ""}
    hosts = manifest("ConfigMap", "windows-instances", OPERATOR, data={"Own": "username=core\n"})
    api.apply(*nodes, manifest("Namespace", OPERATOR), hosts)
    try:
        message = "msg='<{{ inventory_hostname }} {{ ansible_user }}>'"
        output = ansible("windows_wmco", "-m", "ansible.builtin.debug", "-a", message)
    finally:
        api.delete("ConfigMap", "windows-instances", OPERATOR)
        for node in nodes:
            api.delete("Node", node["metadata"]["name"])
    assert "<machine capi>" in output
    assert "<own core>" in output
