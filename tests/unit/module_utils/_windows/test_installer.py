"""The installer, with the connection dropping at each remote call in turn."""

import copy
import itertools
from contextlib import suppress

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.installer import Installer
from support.memory_node import DEAD_VERSION, WRONG_PASSWORD, DroppedError, MemoryNode, Shipper, installer_for

FIRST = {"version": "2.0.0", "password": b"right"}
GOOD = {
    "upgrade": {"version": "3.0.0", "settings": b"second"},
    "downgrade": {"version": "1.0.0", "settings": b"second"},
    "password": {**FIRST, "password": b"rotated"},
}
BAD = {"version": {"version": DEAD_VERSION, "settings": b"second"}, "password": {**FIRST, "password": WRONG_PASSWORD}}
each_good, each_bad = (pytest.mark.parametrize("change", list(one.values()), ids=list(one)) for one in (GOOD, BAD))


def run(node, change, operation="ensure"):
    installer = installer_for(node, Shipper(node, **change))
    getattr(installer, operation)(installer.observe())
    return installer


def installed():
    node = MemoryNode()
    run(node, FIRST)
    return node


def interrupted(make_node, change, operation="ensure"):
    """A node for each point at which the run can be cut, going back included."""
    for calls in itertools.count():
        node = make_node()
        node.calls_left = calls
        try:
            with suppress(NodeError):
                run(node, change, operation)
        except DroppedError:
            yield node
        else:
            assert calls >= 3
            return


def assert_runs(node, change):
    wanted = {"settings": change.get("settings", b"first"), "password": change.get("password", b"right")}
    assert (node.version, node.running_with) == (change["version"], wanted)
    assert run(node, change).changes == []
    assert len(node.observe(Shipper(node, "")).files) == 3, "one configuration, and how the node was"


@each_good
def test_a_rerun_finishes_a_change_and_keeps_the_password(change):
    for node in interrupted(installed, change):
        run(node, change)
        assert_runs(node, change)


@each_bad
def test_a_rerun_of_a_bad_change_still_goes_back(change):
    for node in interrupted(installed, change):
        with pytest.raises(NodeError, match=r"back on 2\.0\.0"):
            run(node, change)
        assert_runs(node, FIRST)


@each_bad
@pytest.mark.parametrize("version", ["1.0.0", "2.0.0", "3.0.0"])
def test_another_change_can_follow_an_interrupted_one(change, version):
    following = {"version": version, "settings": b"third", "password": b"new"}
    for node in interrupted(installed, change):
        for again in interrupted(lambda node=node: copy.deepcopy(node), following):
            run(again, following)
            assert_runs(again, following)


@pytest.mark.parametrize("theirs", [None, "1.0.0", "2.0.0", "3.0.0"])
def test_uninstall_puts_back_what_was_there_wherever_a_run_was_cut(theirs):
    def fresh():
        node = MemoryNode()
        if theirs:
            node.put(theirs)
        return node

    def taken_over():
        run(node := fresh(), FIRST)
        return node

    for node in [*interrupted(fresh, FIRST), *interrupted(taken_over, FIRST, "remove")]:
        run(node, FIRST, "remove")
        assert vars(node) == vars(fresh())


def test_after_a_failed_first_install_an_admins_own_program_is_not_ours():
    for node in interrupted(MemoryNode, BAD["password"]):
        with pytest.raises(NodeError, match="removed again"):
            run(node, BAD["password"])
        node.disk[Shipper(node, "").path("state/log")] = b"why it failed"
        node.put("1.5.0")
        run(node, FIRST, "remove")
        assert (node.version, len(node.disk)) == ("1.5.0", 1)


def test_uninstall_leaves_a_version_that_someone_else_has_installed_since():
    node = MemoryNode()
    node.put("2.0.0")
    run(node, FIRST)
    node.put("2.1.0")
    (warning,) = run(node, FIRST, "remove").warnings
    assert "no installer of 2.0.0" in warning
    assert (node.version, len(node.disk)) == ("2.1.0", 1)


def test_a_service_that_was_only_started_stays_up_while_the_store_is_down():
    node = installed()
    node.service("shipper", "stopped")
    node.store_is_up = False
    with pytest.raises(NodeError, match="delivers nothing"):
        run(node, FIRST)
    assert node.running_with


def test_one_failed_look_does_not_take_back_a_good_change(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    node = installed()
    program = Shipper(node, **GOOD["password"])
    installer = Installer(node, program, Run("install", "1.0.0"), check_mode=False)
    failures = [NodeError("Cannot read status.json.")]

    def observe():
        if failures:
            raise failures.pop()
        return node.observe(program)

    installer.observe = observe
    installer.ensure(node.observe(program))
    assert failures == []
    assert_runs(node, GOOD["password"])


def test_a_file_that_the_program_reads_again_is_replaced_without_a_restart(monkeypatch):
    monkeypatch.setattr(Shipper, "live_files", ("password",))
    node = installed()
    process, slot = node.running_with, node.unit.command
    assert run(node, GOOD["password"]).changes == ["renew password"]
    assert (node.running_with is process, node.disk[f"{slot}\\password"]) == (True, b"rotated")
    run(node, {**FIRST, "settings": b"second"})
    assert node.unit.command != slot
