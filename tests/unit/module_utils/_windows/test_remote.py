"""The installer's exit codes that Wine never gives."""

from unittest.mock import MagicMock

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import remote

BUSY = {"failed": True, "rc": 1618}


def node(monkeypatch, *results, patience=60):
    monkeypatch.setattr(remote.time, "sleep", lambda seconds: None)
    connection = MagicMock()
    connection.call.side_effect = results
    return remote.Remote(connection, patience), connection.call


def test_a_busy_installer_is_waited_for_and_a_reboot_only_reported(monkeypatch):
    windows, modules = node(monkeypatch, BUSY, BUSY, {"rc": 3010})
    windows.install_msi("a.msi", "")
    assert windows.reboot_required
    assert [call.args[0] for call in modules.call_args_list] == ["ansible.windows.win_package"] * 3


@pytest.mark.parametrize(
    ("result", "message"), [(BUSY, "another installation"), ({"failed": True, "rc": 1603}, "code 1603")]
)
def test_an_installers_failure_names_its_code(monkeypatch, result, message):
    with pytest.raises(NodeError, match=message):
        node(monkeypatch, result, patience=-1)[0].install_msi("a.msi", "")


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["MSI (s) (A0:B4) [10:01:02:003]: Produkt: x -- Fehler 1920. Dienst startet nicht."], "Fehler 1920. Dienst"),
        (["WixQuietExec64:  Error 0x80070001: Command line returned an error."], "Command line returned an error"),
        (["something that we have never seen"], "never seen Action ended 10:01:02: InstallFinalize"),
    ],
)
def test_an_installers_failure_has_the_reason_from_its_log(monkeypatch, lines, reason):
    after = ["Action ended 10:01:02: InstallFinalize. Return value 3.", "Rollback: x", "Property(S): KEY = hush"]
    result = {"failed": True, "rc": 1603, "log": "\r\n".join(["Action start 10:01:01: INSTALL.", *lines, *after])}
    with pytest.raises(NodeError, match=f"code 1603: .*{reason}") as caught:
        node(monkeypatch, result)[0].install_msi("a.msi", "")
    assert "hush" not in str(caught.value)
