"""The oldest controller and the newest. `make test-full` builds both first."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from lab import sandbox, toolchain
from support import ROOT, docs, everything
from support.everything import ONE_NODE
from support.playbooks import appended, dump, play
from support.reader import Reader
from support.windows import await_scraped

pytestmark = [pytest.mark.lab("windows"), pytest.mark.slow]


def test_the_bundle_runs_with_nothing_but_python_39(tmp_path):
    shutil.copy(max(ROOT.glob("dist/*-bundle.tar.gz"), key=os.path.getmtime), tmp_path)
    reader = Reader(tmp_path)
    reader.take_the_labs_inventory("win-a")
    (tmp_path / "home/.kube").mkdir(parents=True)
    (tmp_path / "home/.kube/config").touch()
    python, lab = toolchain.python39(), os.environ["LAB_DIR"]
    # No checkout, and nothing installed beside the standard library: not even pip.
    hidden = ["--tmpfs", python.parent / "lib/python3.9/site-packages"]
    mounts = [(lab, lab, True), ("/etc/passwd", "/etc/passwd", False)]
    machine = {"PATH": f"{python}:/usr/bin:/bin", "HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path)}

    def on_the_node(*words, **environment):
        command = sandbox.command(mounts, *words, last=hidden)
        return subprocess.run(
            command, env={**machine, **environment}, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )

    def run(*arguments, **environment):
        return on_the_node(bundle / "run", *arguments, ONE_NODE, "-i", os.environ["LAB_INVENTORY"], **environment)

    before = dump()
    with appended(Path(lab, "logs/mirror.log")) as downloads:
        commands = reader.localized(docs.example("2-tasks/offline.md", "Run it on the master node"))
        done = on_the_node("sh", "-ec", f"cd {tmp_path}\n{commands}")
        assert done.returncode == 0, done.stdout[-5000:] + done.stderr
        await_scraped("win-a")
        (bundle,) = tmp_path.glob("blindspot-openshift-*/")
        refusal = run("install").stderr
        assert f"never chooses one by itself. Found here:\n  KUBECONFIG={tmp_path}/home/.kube/config" in refusal
        for playbook in ("install", "verify", "acceptance"):
            done = run(
                playbook, "-v", "-e", f"blindspot_roles={everything.roles()}", KUBECONFIG=os.environ["KUBECONFIG"]
            )
            assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    assert ("a log line arrived" in done.stdout) == ("logging" in everything.roles())
    assert not [line for line in downloads if "exporter" in line], "the bundle has that installer"
    assert (bundle / "python/ansible_core-2.15.13.dist-info").is_dir()
    assert run("uninstall", KUBECONFIG=os.environ["KUBECONFIG"]).returncode == 0
    assert dump() == before


def test_the_newest_ansible_core_and_no_secret_at_any_verbosity(api, tmp_path):
    newest = Path(os.environ["NEWEST_ANSIBLE"])
    stage = os.environ["ANSIBLE_COLLECTIONS_PATH"].split(":")[0]
    env = {"PATH": f"{newest}/bin:{os.environ['PATH']}", "ANSIBLE_COLLECTIONS_PATH": stage, "PYTHONPATH": ""}
    env["MARKED"] = "marked0secret"
    mirror = "http://me:{{ lookup('env', 'MARKED') }}@192.0.2.1:8080"
    marked = {
        "blindspot_roles": everything.roles(),
        "blindspot_render_dir": str(tmp_path),
        "windows_monitoring_tls": True,
        "windows_monitoring_msi_url": mirror + "/{name}-{version}-amd64.msi",
    }
    output, secrets = "", {env["MARKED"], os.environ["LAB_WINDOWS_PASSWORD"]}
    for playbook in ("install", "upgrade", "downgrade", "reconcile", "render", "verify", "acceptance", "uninstall"):
        result = play(playbook, "-vvvv", "--diff", ONE_NODE, env=env, **marked)
        assert (result.changed > 0) == (playbook in ("install", "render", "uninstall")) or playbook == "acceptance", (
            result
        )
        output += result.output
        secrets |= everything.secret_fragments(api)
    assert f"executable location = {newest}/bin" in output
    assert len(secrets) > 4
    output += "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert [secret for secret in secrets if secret in output] == []
    assert set(re.findall(r"DEPRECATION WARNING.*\n.*", output)) == set()
