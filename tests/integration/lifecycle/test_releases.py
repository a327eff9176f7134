"""One story, in order: two releases of the whole collection, and every role that the lab has a part for."""

import shutil

import pytest

from lab import logging as store
from lab import windows
from lab.world import wait_for
from support import everything, playbooks, releases
from support.playbooks import api_writes, broken, dump, play
from support.windows import await_exporter

pytestmark = [pytest.mark.lab("windows", "logging"), pytest.mark.slow]
NEWER_OBJECTS = """

_objects = objects


def objects(*arguments):
    wanted = _objects(*arguments)
    wanted[0]["metadata"].setdefault("labels", {})["newer"] = "yes"
    metadata = {"name": "newer", "namespace": "openshift-windows"}
    return [*wanted, {"apiVersion": "v1", "kind": "LimitRange", "metadata": metadata, "spec": {"limits": []}}]
"""


def release(folder, version, edit):
    source = releases.source_copy(folder / "source", version)
    edit(source / "plugins/module_utils")
    return releases.install(releases.build(source, folder / "dist"), folder / "installed")


def older_pins(code):
    pins = code / "_core/pins.py"
    pins.write_text(pins.read_text().replace('"0.31.8"', '"0.30.9"').replace('"6.0.4"', '"6.0.3"'))


def older_checksums():
    """The lab's inventory has those of the versions that this tree pins."""
    return {
        "windows_monitoring_checksum": windows.checksums("windows_exporter-*.msi")["0.30.9"],
        "windows_logging_checksum": windows.checksums("fluent-package-*.msi")["6.0.3"],
    }


def newer_objects(code):
    with (code / "_windows_metrics/objects.py").open("a") as file:
        file.write(NEWER_OBJECTS)
    with (code / "_pod/runtime.py").open("a") as file:
        file.write("# Every program's archive differs.\n")


def assert_data_flows(env, exporter, step):
    assert broken(playbooks.verify(env=env)) == []
    await_exporter("win-a", exporter)
    if shutil.which("fluentd"):
        windows.append("win-a", "var/log/steps/steps.log", f"lifecycle {step}\n")
        wait_for(lambda: store.records(f"message:(lifecycle AND {step})"), f"the line of {step}")


def test_a_rollback_equals_a_fresh_install_and_uninstall_leaves_nothing(tmp_path, api):
    older, newer = release(tmp_path / "older", "1.0.0", older_pins), release(tmp_path / "newer", "2.0.0", newer_objects)
    untouched = dump(), [everything.node_state(node) for node in windows.NODES]

    play("install", env=older, blindspot_roles=everything.roles(), windows_monitoring_port=9300, **older_checksums())
    assert_data_flows(older, "0.30.9", "installed")
    fresh = dump(), [everything.node_state(node) for node in windows.NODES]

    assert "blindspot.openshift.upgrade" in play("downgrade", env=newer, fails=True)
    result = play("upgrade", env=newer, blindspot_batch_size=2)
    assert result.output.index("fluentd on win-b: 6.0.3 -> 6.0.4") < result.output.index("changed: [")
    assert "windows_monitoring in the cluster: release 1.0.0 -> 2.0.0" in result
    assert_data_flows(newer, "0.31.8", "upgraded")
    assert ("LimitRange", "openshift-windows", "newer") in dump()
    assert api.get("Endpoints", "windows-exporter", "openshift-windows")["subsets"][0]["ports"][0]["port"] == 9300

    with api_writes() as writes:
        for playbook in ("install", "upgrade"):
            assert "blindspot.openshift.downgrade" in play(playbook, env=older, fails=True)
    assert writes == []
    play("downgrade", env=older, blindspot_batch_size=2, **older_checksums())
    assert_data_flows(older, "0.30.9", "downgraded")
    assert (dump(), [everything.node_state(node) for node in windows.NODES]) == fresh

    play("uninstall", env=older)
    assert (dump(), [everything.node_state(node) for node in windows.NODES]) == untouched


@pytest.mark.skipif(not shutil.which("fluentd"), reason="fluentd IS NOT ON PATH: no line was followed")
def test_each_line_has_arrived_once():
    steps = [record["message"].split()[1] for record in store.records("message:lifecycle")]
    assert steps == ["installed", "upgraded", "downgraded"]
