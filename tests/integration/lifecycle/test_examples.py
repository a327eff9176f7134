"""Runs what ansible-doc shows for every module. The filters and the inventory have their own tests."""

import os
import shutil

import pytest
import yaml

from lab import windows
from support import ROOT, docs
from support.everything import ONE_NODE
from support.playbooks import play

pytestmark = [pytest.mark.lab("windows", "logging", "hypershift", "systemd", "baremetal"), pytest.mark.slow]


def test_every_example_runs(tmp_path):
    for name, variable in (("ca-bundle.crt", "CA"), ("tls.crt", "CERT"), ("tls.key", "KEY")):
        shutil.copy(os.environ[f"LAB_STORE_{variable}"], tmp_path / name)
    modules = docs.examples("module", *(path.stem for path in ROOT.glob("plugins/modules/*.py")))
    plays = []
    for name, text in sorted(modules.items()):
        hosts = "win-a" if name.startswith("win") else "localhost"
        plays.append({"name": name, "hosts": hosts, "gather_facts": False, "tasks": yaml.safe_load(text)})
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
