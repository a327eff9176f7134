"""win-a is reached over WinRM; win-b belongs to the Windows Machine Config Operator, over SSH."""

import pytest

from support import playbooks
from support.playbooks import dump
from support.windows import inventory_with, over_ssh

SETTINGS = {
    "blindspot_roles": "windows_logging",
    "windows_logging_event_router": True,
    "windows_logging_extra_files": [{"path": r"C:\my app\*.txt", "encoding": "utf-16"}],
}


@pytest.fixture(scope="module")
def inventory(tmp_path_factory):
    return inventory_with(tmp_path_factory.mktemp("inventory"), win_b=over_ssh())


@pytest.fixture(scope="module")
def before(api):
    managed = {"windowsmachineconfig.openshift.io/version": "10"}
    api.patch("Node", "win-b", None, {"metadata": {"annotations": managed}})
    yield dump()
    api.patch("Node", "win-b", None, {"metadata": {"annotations": dict.fromkeys(managed)}})
    api.patch("Node", "win-b", None, {"status": {"nodeInfo": None}}, "/status")


@pytest.fixture(scope="module")
def play(inventory, before):
    return lambda name, *arguments, **variables: playbooks.play(
        name, *arguments, inventory=inventory, **{**SETTINGS, **variables}
    )


@pytest.fixture
def verify(inventory):
    return lambda *arguments, **options: playbooks.verify(
        *arguments, inventory=inventory, blindspot_roles="windows_logging", **options
    )
