"""The inventory plugin's hosts, against servers as they come and as admins have changed them."""

import json
import os
import subprocess

import pytest
import winrm

from lab import windows
from lab.api import manifest
from lab.pki import Authority
from support.windows import over_ssh

pytestmark = pytest.mark.lab("windows")
OPERATOR = "openshift-windows-machine-config-operator"
ADDRESS = windows.NODES["win-a"]


@pytest.fixture
def ansible(tmp_path):
    """Runs a module on the plugin's hosts. A second inventory, read after the plugin's, holds `variables`."""
    (tmp_path / "windows_nodes.yml").write_text("plugin: blindspot.openshift.windows_nodes\n")

    def run(*arguments, group="all", env=None, **variables):
        (tmp_path / "later.yml").write_text(json.dumps({group: {"vars": variables}}))
        done = subprocess.run(
            ["ansible", "-i", "windows_nodes.yml", "-i", "later.yml", *arguments],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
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
