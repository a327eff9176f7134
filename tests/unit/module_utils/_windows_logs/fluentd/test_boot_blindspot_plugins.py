"""Real fluentd, with files in the folders that any user of a Windows server may create."""

import os
import shutil
import subprocess

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.config import arguments, render
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.folder import synchronize
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import Pipeline, Store

pytestmark = pytest.mark.skipif(not shutil.which("fluentd"), reason="fluentd is not on PATH: its start was not tried")


@pytest.mark.parametrize("name", ["in_blindspot_status", "out_blindspot_store"])
def test_the_default_folders_supply_nothing(tmp_path, name):
    config, stray = tmp_path / "config", tmp_path / "etc"  # of two plugins, the one whose path sorts last wins
    pipeline = Pipeline(Store("store"), "n", str(config), f"{tmp_path}/state", f"{tmp_path}/log", event_channels=())
    synchronize(config, render(pipeline), check_mode=False)
    stray.mkdir()
    (stray / f"{name}.rb").write_text("abort 'a stray plugin ran'")
    (stray / "stray.conf").write_text("<source>\n@type stray\n</source>\n")

    def dry_run(*words):
        defaults = dict.fromkeys(("FLUENT_PLUGIN", "FLUENT_CONF_INCLUDE_DIR"), str(stray))
        command = ["fluentd", "--dry-run", *words]
        return subprocess.run(command, env={**os.environ, **defaults}, capture_output=True, text=True)

    without_boot = arguments(str(config))[:-2]
    assert "a stray plugin ran" in dry_run(*without_boot).stderr
    done = dry_run(*arguments(str(config)))
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_dry_run_refuses_a_fluentd_that_lacks_what_we_use(tmp_path):
    pipeline = Pipeline(Store("store"), "n", str(tmp_path), f"{tmp_path}/state", event_channels=())
    synchronize(tmp_path, render(pipeline), check_mode=False)
    later = tmp_path / "later.rb"
    later.write_text("require 'fluent/event_router'\nFluent::EventRouter.remove_method(:match)")
    done = subprocess.run(
        ["fluentd", "--dry-run", "-r", later, *arguments(str(tmp_path))], capture_output=True, text=True
    )
    assert (done.returncode, "lacks Fluent::EventRouter#match" in done.stdout + done.stderr) == (1, True)
