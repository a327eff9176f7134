"""Runs what ansible-doc shows for every module but the `run_` ones, which work only inside our playbooks.

The filters and the inventory have their own tests.
"""

import os
import shutil

import pytest
import yaml

from lab import windows
from support import ROOT, docs
from support.everything import ONE_NODE
from support.playbooks import play

pytestmark = [pytest.mark.lab("windows", "logging", "hypershift", "systemd", "baremetal"), pytest.mark.slow]
EXPORTER = {name: f"{{{{ windows_monitoring_{name} }}}}" for name in ("msi_url", "checksum")}
FLUENTD = {name: f"{{{{ windows_logging_{name} }}}}" for name in ("package_url", "checksum")}
# The lab has addresses and installers of its own.
DEFAULTS = {
    "blindspot.openshift.hypershift_metrics": {"telemetry_url": "{{ hypershift_metrics_telemetry_url }}"},
    "blindspot.openshift.win_exporter": EXPORTER,
    "blindspot.openshift.windows_monitoring_plan": EXPORTER,
    "blindspot.openshift.win_fluentd": FLUENTD,
    "blindspot.openshift.windows_logging_plan": FLUENTD,
}


def test_every_example_runs(tmp_path):
    for name, variable in (("ca-bundle.crt", "CA"), ("tls.crt", "CERT"), ("tls.key", "KEY")):
        shutil.copy(os.environ[f"LAB_STORE_{variable}"], tmp_path / name)
    names = (path.stem for path in ROOT.glob("plugins/modules/*.py"))
    modules = docs.examples("module", *(name for name in names if not name.startswith("run_")))
    plays = []
    for name, text in sorted(modules.items()):
        hosts = "win-a" if name.startswith("win") else "localhost"
        tasks = yaml.safe_load(text)
        plays.append({"name": name, "hosts": hosts, "gather_facts": False, "module_defaults": DEFAULTS, "tasks": tasks})
    (tmp_path / "examples.yml").write_text(yaml.safe_dump(plays))
    play("install", ONE_NODE, blindspot_roles="all")
    try:
        result = play(tmp_path / "examples.yml")
        assert result.output.count("\nPLAY [") == len(modules)
        assert (tmp_path / "win-1/fluentd.conf").exists()
        assert (windows.drive("win-a") / "Program Files/example/greeting.txt").read_text() == "hello"
    finally:
        shutil.rmtree(windows.drive("win-a") / "Program Files/example", ignore_errors=True)
        play("uninstall", ONE_NODE)
