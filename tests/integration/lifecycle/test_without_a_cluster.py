"""The modules for one Windows host, with no kubeconfig at all."""

import json

import pytest
import requests
import yaml

from lab import windows
from support import docs
from support.playbooks import play
from support.windows import firewall, home, service

pytestmark = [pytest.mark.lab("windows"), pytest.mark.slow]


def test_the_manuals_exporter_is_installed_upgraded_rolled_back_and_removed(tmp_path):
    (example,) = yaml.safe_load(docs.example("2-tasks/your-playbooks.md", "A Windows host without a cluster"))
    options = example["tasks"][0]["blindspot.openshift.win_exporter"]

    def run(fails=False, **changes):
        options.update(changes, msi_url=windows.MIRROR + "/{name}-{version}-amd64.msi")
        options["checksum"] = windows.checksums("*_exporter-*")[options["version"]]
        (tmp_path / "own.yml").write_text(json.dumps([example]))
        return play(tmp_path / "own.yml", "--limit=win-a", env={"KUBECONFIG": "/missing"}, fails=fails)

    def answers_as(version):
        return f'version="{version}"' in requests.get(f"http://{windows.NODES['win-a']}:9182/metrics").text

    run(version="0.30.9")
    assert answers_as("0.30.9")
    assert (run(version="0.31.8").changed, answers_as("0.31.8"), run().changed) == (1, True, 0)
    assert "back on 0.31.8" in run(True, version=windows.installers.SILENT_EXPORTER, wait_timeout=15)
    assert answers_as("0.31.8")
    run(state="absent")
    assert (service("win-a", "windows_exporter"), firewall("win-a"), home("win-a", "").exists()) == ({}, [], False)
