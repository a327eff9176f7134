"""Taking over an exporter, on a node in memory."""

import json
from dataclasses import replace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows.command_line import split_flags
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.port_keys import PortKeys
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.service import RULE_NAME, Exporter
from support.memory_node import MemoryNode, firewall_rule, installer_for

PORTLESS, GOLDEN = firewall_rule("windows_exporter (HTTP )"), firewall_rule("WindowsExporter", "LPort=9182")
ORIGINAL = r"C:\Program Files\blindspot\windows_monitoring\original.json"


class ExporterNode(MemoryNode):
    service_name = "windows_exporter"

    def __init__(self, version, *rules, command="windows_exporter.exe"):
        super().__init__()
        self.put(version)
        self.unit, self.rules = replace(self.unit, name=self.service_name, command=command), list(rules)

    def observe(self, program):
        lines = ['windows_exporter_collector_success{collector="cpu"} 1']
        return replace(super().observe(program), probe={"status": "200", "lines": lines})

    def perform(self, operation):
        installer = installer_for(
            self, Exporter({"version": self.version, "tls": False}, ["10.0.0.0/16"], PortKeys(), None)
        )
        result = getattr(installer, operation)(installer.observe())
        return list(result) if operation == "hops" else installer


def test_the_msis_rule_without_a_port_goes_and_comes_back():
    node = ExporterNode("0.22.0", PORTLESS)
    node.perform("ensure")
    assert [RULE_NAME in rule for rule in node.rules] == [True]
    node.perform("remove")
    assert node.rules == [PORTLESS]


@pytest.mark.parametrize("operations", [["remove"], ["ensure", "remove"]])
def test_that_rule_is_not_lost_where_release_0_1_0_overlooked_it(operations):
    node = ExporterNode("0.22.0")
    node.perform("ensure")
    stored = json.loads(node.disk[ORIGINAL])
    keys = ("format", "version", "service", "firewall", "is_ours")
    node.disk[ORIGINAL] = json.dumps({key: stored[key] for key in keys}).encode()
    node.rules.append(PORTLESS)
    for operation in operations:
        node.perform(operation)
        assert (PORTLESS in node.rules) == (operation == "remove")


def test_an_admins_open_rule_stays_and_is_named_with_the_command_that_removes_it():
    node = ExporterNode("0.31.8", GOLDEN)
    (warning,) = node.perform("ensure").warnings
    (hop,) = [hop for hop in node.perform("hops") if hop.fix]
    assert GOLDEN in node.rules
    assert hop.fix in warning
    assert hop.fix.endswith('netsh advfirewall firewall delete rule name="WindowsExporter"')
    node.delete_rules("WindowsExporter")
    assert [hop for hop in node.perform("hops") if hop.fix] == []


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("0.31.8", {"--telemetry.path": "/metrics", "--web.config.file": ""}),
        ("0.15.0", {"--telemetry.path": "/metrics"}),
    ],
)
def test_flags_overrule_the_tls_and_the_path_of_a_configuration_file(version, expected):
    node = ExporterNode(version, command=r'x.exe --config.file="C:\a b\config.yaml"')
    node.perform("ensure")
    assert split_flags(node.unit.command, dict.fromkeys(["--telemetry.path", "--web.config.file"]))[1] == expected
    assert node.perform("ensure").changes == []
