"""The admin's own settings of the exporter's service, through a change of version on a node in memory."""

import itertools
import re
from dataclasses import replace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import node_diff
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.port_keys import PortKeys
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.service import Exporter
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.settings import program_name
from support.memory_node import DroppedError, MemoryNode, installer_for

CONFIG = r"C:\Program Files\windows_exporter\config.yaml"
UNKNOWN = "--collector.service.services-where"  # gone since 0.29
# What each release's MSI passes by itself.
STOCK = {
    "0.12.0": "--log.format logger:eventlog?name=wmi_exporter --telemetry.addr :9182",
    "0.22.0": "--log.format logger:eventlog?name=windows_exporter",
    "0.25.1": "--log.file eventlog",
    "0.29.2": f'--log.file eventlog --config.file="{CONFIG}"',
    "0.31.8": f'--config.file="{CONFIG}"',
}
THEIRS = [
    "--log.level debug",
    '--collector.process.include="(w3wp|my app)"',
    "--web.disable-exporter-metrics",
    r'--collector.textfile.directories "D:\a b"',
]


class Node(MemoryNode):
    def __init__(self, version, *flags):
        super().__init__()
        self.put(version)
        self.unit = replace(self.unit, command=" ".join([self.unit.command, *flags]), running=True)

    def put(self, version):
        super().put(version)
        name = self.service_name = program_name(version)
        self.unit = replace(self.unit, name=name, command=rf"C:\Program Files\{name}\{name}.exe {STOCK[version]}")

    def observe(self, program):
        is_up = self.unit and not (UNKNOWN in self.unit.command and self.version == "0.31.8")
        probe = {"status": "200", "lines": ['windows_exporter_collector_success{collector="cpu"} 1']}
        seen = replace(super().observe(program), probe=probe if is_up else {"error": "refused"})
        return replace(seen, texts={**seen.texts, **self.inspect(program.query())["texts"]})

    def run(self, doing, *argv):
        if argv[0] == r"C:\Program Files\windows_exporter\windows_exporter.exe" and UNKNOWN in argv[:-1]:
            raise NodeError(f"Cannot {doing} on node: error: unknown long flag '{UNKNOWN}'.")
        return ""

    def move_to(self, version):
        installer = installer_for(self, exporter(version))
        installer.ensure(installer.observe())
        return installer

    def flags(self):
        return sorted(re.findall(r" (--[\w.-]+)", self.unit.command))


def exporter(version):
    program = Exporter({"version": version, "tls": False}, ["10.0.0.0/16"], PortKeys(), None)
    program.installer = lambda: version
    return program


@pytest.mark.parametrize(("old", "new"), [*itertools.permutations(STOCK, 2)])
def test_the_admins_flags_are_kept_and_the_old_installers_are_not(old, new):
    node, stock = Node(old, *THEIRS), Node(new)
    node.move_to(new)
    stock.move_to(new)
    assert [flag for flag in THEIRS if flag not in node.unit.command] == []
    assert node.flags() == sorted([*stock.flags(), *(re.split("[ =]", flag)[0] for flag in THEIRS)])
    assert node.move_to(new).changes == []


def test_the_admins_value_takes_the_place_of_the_installers():
    node = Node("0.22.0", r"--config.file D:\mine.yaml", r"--log.file=D:\exporter.log")
    node.move_to("0.29.2")
    assert (node.flags().count("--config.file"), node.flags().count("--log.file")) == (1, 1)
    assert r"--config.file D:\mine.yaml --log.file=D:\exporter.log" in node.unit.command


@pytest.mark.parametrize(("text", "is_kept"), [(b"", False), (b"log: {level: debug}", True)])
def test_the_installers_own_file_is_still_read_once_the_admin_has_filled_it(text, is_kept):
    node = Node("0.31.8")
    node.disk[CONFIG] = text
    node.move_to("0.25.1")
    assert (CONFIG in node.unit.command) == is_kept


def test_the_start_mode_and_the_pauses_before_a_restart_are_kept():
    node = Node("0.25.1")
    theirs = {"start_mode": "auto", "failure_actions": [{"type": "restart", "delay_ms": 7}]}
    node.unit = replace(node.unit, **theirs)
    node.move_to("0.31.8")
    assert replace(node.unit, **theirs) == node.unit


def test_they_are_kept_wherever_the_run_is_cut():
    for calls in itertools.count():
        node = Node("0.31.8", *THEIRS)
        node.calls_left = calls
        try:
            node.move_to("0.25.1")
        except DroppedError:
            node.move_to("0.25.1")
            assert [node.unit.command.count(flag) for flag in THEIRS] == [1] * len(THEIRS)
        else:
            assert calls > 5
            return


def test_a_flag_that_the_new_version_refuses_takes_the_change_back_with_the_exporters_own_error():
    node = Node("0.25.1", f"{UNKNOWN} \"Name='a b'\"")
    node.move_to("0.25.1")
    before = node.unit
    with pytest.raises(NodeError, match=rf"unknown long flag '{UNKNOWN}'.* ImagePath .* back on 0\.25\.1"):
        node.move_to("0.31.8")
    assert (node.version, node.unit) == ("0.25.1", before)


def test_the_diff_does_not_show_them_as_lost():
    node, program = Node("0.25.1", *THEIRS), exporter("0.31.8")
    (diff,) = node_diff.of_install(node, program, node.observe(program))
    assert [flag for flag in THEIRS if flag not in diff["after"]] == []
