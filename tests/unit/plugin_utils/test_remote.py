"""The installer's exit codes that Wine never gives."""

from unittest.mock import MagicMock

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._model.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.plugin_utils._windows import remote

BUSY = {"failed": True, "rc": 1618}


def node(monkeypatch, *results, patience=60):
    monkeypatch.setattr(remote.time, "sleep", lambda seconds: None)
    action = MagicMock(task_vars={"inventory_hostname": "n"})
    action._execute_module.side_effect = results
    return remote.Remote(action, patience), action._execute_module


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
