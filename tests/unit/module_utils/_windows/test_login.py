import os
from unittest.mock import MagicMock

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows import login


@pytest.fixture(autouse=True)
def connect(monkeypatch):
    """A stock server's port 5986, and a controller without a proxy."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(login.socket, "create_connection", attempt := MagicMock(side_effect=TimeoutError))
    return attempt


def winrm(scratch, **variables):
    given = {f"ansible_{name}": value for name, value in {"host": "192.0.2.10", **variables}.items()}.get
    return login.winrm_port(given, scratch), login.winrm_transport(given, scratch)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, (5985, "ntlm")),
        ({"user": "me@EXAMPLE.TEST"}, (5985, "kerberos,ntlm")),
        ({"port": "5985"}, (5985, "ntlm")),
        ({"port": 5986}, (5986, "ssl")),
        ({"port": 80, "winrm_scheme": "http"}, (80, "ntlm")),
        ({"winrm_scheme": "https"}, (5986, "ssl")),
        ({"winrm_server_cert_validation": "ignore"}, (5986, "ssl")),
        ({"winrm_cert_pem": "me.pem"}, (5986, "ssl")),
        ({"winrm_proxy": "socks5h://192.0.2.1"}, (5986, "ssl")),
        ({"winrm_transport": "credssp"}, (5985, "credssp")),
        ({"winrm_transport": "ntlm, basic"}, (5986, "ntlm, basic")),
        ({"winrm_transport": ["basic"]}, (5986, ["basic"])),
        ({"winrm_message_encryption": "never"}, (5986, "ssl")),
    ],
)
def test_http_is_the_default_only_where_it_is_encrypted_and_nothing_asks_for_https(variables, expected, tmp_path):
    assert winrm(tmp_path, **variables) == expected


def test_a_host_is_asked_once_in_a_run(connect, tmp_path):
    connect.side_effect = None
    assert winrm(tmp_path) == winrm(tmp_path) == (5986, "ssl")
    assert connect.call_count == 1


def test_a_host_behind_the_environments_proxy_cannot_be_asked(monkeypatch, tmp_path):
    monkeypatch.setenv("https_proxy", "http://192.0.2.1:3128")
    assert winrm(tmp_path) == (5986, "ssl")
    monkeypatch.setenv("no_proxy", "192.0.2.10")
    assert winrm(tmp_path) == (5985, "ntlm")


def test_a_user_in_the_ssh_configuration_wins_over_the_operators(monkeypatch):
    given = {"ansible_host": "192.0.2.10", "wmco_user": "capi"}.get
    for configured, expected in ((login.getpass.getuser(), "capi"), ("theirs", "theirs")):
        monkeypatch.setattr(login.subprocess, "run", MagicMock(return_value=MagicMock(stdout=f"user {configured}\n")))
        assert login.ssh_user(given) == expected


@pytest.mark.parametrize(
    ("addresses", "host", "expected"),
    [
        ({"Hostname": "short", "InternalDNS": "win-k.corp.example."}, "192.0.2.61", "win-k.corp.example"),
        ({"Hostname": "short"}, "2001:db8::1", "short"),
        ({"Hostname": "192.0.2.61"}, "192.0.2.61", "win-k"),
        ({"InternalDNS": "win-k.corp.example"}, "mine.example", "mine.example"),
    ],
)
def test_kerberos_gets_a_name_and_never_an_address(addresses, host, expected):
    listed = [{"type": kind, "address": text} for kind, text in {"InternalIP": "192.0.2.61", **addresses}.items()]
    name = login.dns_name({"metadata": {"name": "win-k"}, "status": {"addresses": listed}})
    assert login.kerberos_name({"ansible_host": host, "node_dns_name": name}.get) == expected
