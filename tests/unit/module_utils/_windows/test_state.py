import base64

from ansible_collections.blindspot.openshift.plugins.module_utils._windows.state import (
    Service,
    Snapshot,
    pack_guid,
    unpack_guid,
)


def test_guids_are_packed_as_windows_installer_does():
    assert pack_guid("66a6eb5b-1fc2-4b14-a362-5ceec6413308") == "B5BE6A662CF141B43A26C5EE6C143380"
    assert unpack_guid("5E770104C41460E4D91338EEB43F37A2") == "{401077E5-414C-4E06-9D31-83EE4BF3732A}"


def test_a_services_recovery_is_read_from_the_registry():
    actions = bytes.fromhex("80510100 00000000 00000000 02000000 14000000 01000000 60ea0000 00000000 00000000")
    values = {"Start": 2, "DelayedAutoStart": 1, "FailureActions": base64.b64encode(actions).decode()}
    service = Service.of("s", {"status": "Stopped", "values": values}, ())
    assert service.start_mode == "delayed"
    assert service.failure_actions == [{"type": "restart", "delay_ms": 60000}, {"type": "none", "delay_ms": 0}]


def test_a_nodes_original_state_of_format_1_opens():
    service = {"name": "s", "command": "c", "start_mode": "auto", "running": True, "failure_actions": []}
    service.update(restarts_after_errors=False, options={}, description="")
    stored = {
        "version": "0.25.1",
        "service": service,
        "is_ours": False,
        "firewall": [
            {
                "name": "n",
                "port": "9",
                "sources": [],
                "admits": True,
                "options": {"program": "p"},
                "can_be_remade": False,
            }
        ],
    }
    assert Snapshot.from_data({"format": 1, **stored}).to_data() == stored
