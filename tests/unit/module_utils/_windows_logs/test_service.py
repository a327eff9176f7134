"""fluentd as a program, on a node in memory."""

import itertools
import json
from contextlib import suppress
from dataclasses import replace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import health
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import NodeError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.state import Service
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.config import render
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import Pipeline, Store
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.service import Fluentd
from lab.pki import Authority
from support.memory_node import DroppedError, MemoryNode, installer_for

STATUS = r"C:\Program Files\blindspot\windows_logging\state\status.json"
NOW = "1970-01-01T00:00:00.000Z"
STORE = Store("store")


class GemNode(MemoryNode):
    """As on Windows, the service's command names the folder of the gem that registered it."""

    service_name = "fluentdwinsvc"

    def __init__(self):
        super().__init__()
        self.gems, self.lacks_compiler, self.dry_runs = set(), False, []

    def observe(self, program):
        return replace(super().observe(program), programs={"ruby.exe": r"C:\Ruby\bin\ruby.exe"})

    def run(self, doing, ruby, script, *arguments):
        if arguments[0] == "install":
            version = self.disk[next(word for word in arguments if word.endswith(".gem"))].decode()
            if self.lacks_compiler and version not in self.gems:
                raise NodeError("ERROR: Failed to build gem native extension.")
            self.gems.add(version)
        elif arguments[0] == "uninstall":
            self.gems.discard(arguments[arguments.index("--version") + 1])
        elif arguments[0] == "--reg-winsvc":
            assert self.unit is None, "the service exists"
            command = f'"{ruby}" -C fluentd-{max(self.gems)} winsvc.rb'
            self.unit = Service(self.service_name, command, "manual", False, [], False, {})
        else:
            self.dry_runs.append(arguments)
        self._called()

    def service(self, name, state, **options):
        self.unit = None if state == "absent" else replace(self.unit, running=state != "stopped")
        self._called()

    def configure_service(self, service):
        self.unit = service
        if service.running and any(f"fluentd-{version} " in service.command for version in self.gems):
            folder = service.options["fluentdopt"].split('"')[1].removesuffix("/fluentd.conf")
            status = {"format": 1, "config_dir": folder, "started": NOW, "updated": NOW}
            self.disk[STATUS] = json.dumps({**status, "delivered": 1, "buffered_bytes": 0}).encode()
        else:
            self.disk.pop(STATUS, None)
        self._called()


def perform(node, operation, version="1.19.2", store=STORE):
    def configuration(folder):
        return {name: text.encode() for name, text in render(Pipeline(store, "n", folder)).items()}

    program = Fluentd({"package_url": "f.gem", "version": version}, None, configuration)
    program.installer = lambda: version
    installer = installer_for(node, program)
    result = getattr(installer, operation)(installer.observe())
    return [hop for hop in result if hop.fix] if operation == "hops" else installer.changes


def installed(**options):
    perform(node := GemNode(), "ensure", **options)
    return node


def interrupted(make_node, version):
    for calls in itertools.count():
        node = make_node()
        node.calls_left = calls
        with suppress(DroppedError):
            perform(node, "ensure", version)
            return
        yield node


def assert_runs(node, version):
    assert (node.gems, f"fluentd-{version} " in node.unit.command) == ({version}, True)
    assert perform(node, "ensure", version) == perform(node, "hops", version) == []


@pytest.mark.parametrize("version", ["1.19.1", "1.19.3"])
def test_the_service_is_registered_anew_for_another_gem(version):
    perform(node := installed(), "ensure", version)
    assert_runs(node, version)


@pytest.mark.parametrize("following", ["1.19.2", "1.19.3"])
def test_either_version_can_follow_an_interrupted_change(following):
    for node in interrupted(installed, "1.19.3"):
        perform(node, "ensure", following)
        assert_runs(node, following)


@pytest.mark.parametrize("make_node", [GemNode, installed])
def test_uninstall_leaves_no_gem_wherever_a_run_was_cut(make_node):
    for node in interrupted(make_node, "1.19.3"):
        perform(node, "remove")
        assert (node.gems, node.unit, node.disk) == (set(), None, {})


def test_a_missing_compiler_is_named_and_the_earlier_gem_runs_again():
    node = installed()
    node.lacks_compiler = True
    with pytest.raises(NodeError, match=r"MSYS2 DevKit.*back on 1\.19\.2"):
        perform(node, "ensure", "1.19.3")
    assert_runs(node, "1.19.2")


def test_the_service_and_the_dry_run_both_leave_out_the_default_plugin_folder():
    node = installed()
    assert '-r "boot_blindspot_plugins"' in node.unit.options["fluentdopt"]
    assert [run[-2:] for run in node.dry_runs] == [("-r", "boot_blindspot_plugins")]


def test_verify_notices_a_service_that_still_reads_that_folder():
    node = installed()
    node.unit = replace(node.unit, options={"fluentdopt": node.unit.options["fluentdopt"].partition(" -I")[0]})
    assert [hop.hop for hop in perform(node, "hops")] == ["configuration"]
    perform(node, "ensure")
    assert perform(node, "hops") == []


def test_the_msi_is_not_put_into_a_folder_that_an_ordinary_user_made():
    program = Fluentd({}, None, lambda folder: {})
    assert r"C:\opt\fluent" in program.query()["owned_by_admins"]
    seen = replace(GemNode().observe(program), foreign_owners={r"C:\opt": "S-1-5-21-1-2-3-1001"})
    with pytest.raises(NodeError, match=r"belongs to the account .* icacls C:.opt /setowner \*S-1-5-32-544 /T"):
        program.check(seen, is_ours=False)


@pytest.mark.parametrize("what", ["ca_cert", "client_cert"])
@pytest.mark.parametrize(("failing", "state"), [(False, health.WARNING), (True, health.BROKEN)])
def test_verify_notices_a_replaced_certificate_and_a_rerun_mends_it(tmp_path, what, failing, state):
    old, new = (replace(STORE, **{what: Authority(name, tmp_path).cert.read_text()}) for name in ("old", "new"))
    node = installed(store=old)
    node.disk[STATUS] = json.dumps({**json.loads(node.disk[STATUS]), "failing": failing, "last_error": "x"}).encode()
    first = perform(node, "hops", store=new)[0]
    assert (first.hop, first.state, first.fix) == ("certificate", state, health.RERUN)
    perform(node, "ensure", store=new)
    assert perform(node, "hops", store=new) == []


def test_a_run_warns_of_a_certificate_that_ends_soon_and_names_the_playbook(tmp_path):
    ending = Authority("ca", tmp_path).issue("client", days=5).cert.read_text()
    program = Fluentd({}, None, lambda folder: {})
    seen = installed(store=replace(STORE, client_cert=ending)).observe(program)
    (warning,) = program.warnings(seen, seen)
    assert "Renew it. Run blindspot.openshift.windows_logging" in warning


def test_its_own_error_is_the_first_one_of_this_change():
    node, program = MemoryNode(), Fluentd({}, None, lambda place: {})
    node.disk[program.path("state/log/fluentd-0.log")] = (
        b"1969-12-31 19:00:01 -0500 [error]: #0 of an earlier day\r\n"
        b"1969-12-31 19:00:20 -0500 [info]: #0 starting\r\n"
        b"1969-12-31 19:00:21 -0500 [error]: #0 unexpected error: address in use\r\n"
    )
    node.disk[program.path("state/log/fluentd-supervisor-0.log")] = (
        b"1969-12-31 19:00:22 -0500 [error]: Worker 0 exited"
    )
    assert program.own_error(node, 10, 30).strip() == "#0 unexpected error: address in use"
