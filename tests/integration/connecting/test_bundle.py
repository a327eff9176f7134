"""The offline bundle behind a proxy. `make slow` builds it first."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from lab import toolchain
from lab.world import HOST
from support import ROOT

pytestmark = [pytest.mark.lab("monitoring", "pods"), pytest.mark.slow]

PLAYBOOK = """
- hosts: localhost
  gather_facts: false
  tasks:
    - ansible.builtin.debug:
        msg: "{{ ['{__name__=~\\"%s\\"}' % item] | blindspot.openshift.telemetry_relabel_configs }}"
      loop: ["([a-z]+_?)+_bucket", "([a-z]{1,63}[.]){1,20}io"]
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    shutil.unpack_archive(max(ROOT.glob("dist/*-bundle.tar.gz"), key=os.path.getmtime), folder)
    (program,) = folder.glob("*/run")
    machine = {"PATH": f"{toolchain.python39()}:/usr/bin:/bin", "HOME": str(folder)}

    def run(*arguments, **environment):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run([program, *arguments], env={**machine, **environment}, **options)

    return run


def test_it_follows_proxy_url_and_no_proxy(run, scene):
    scene.servers["http"].login = "me:marked0secret"
    proxy = scene.proxy("http", "me:marked0secret")
    config = yaml.safe_load(Path(os.environ["KUBECONFIG"]).read_text())
    config["clusters"][0]["cluster"]["proxy-url"] = proxy
    hosts = scene.write("hosts", "[windows]\nn windows_monitoring_node_ip=192.0.2.19 windows_monitoring_install=no\n")
    arguments = ("windows_monitoring", "--check", "-vvv", "-i", hosts)
    for environment, is_proxied in (
        ({"KUBECONFIG": scene.write("config", config)}, True),
        ({"KUBECONFIG": os.environ["KUBECONFIG"], "HTTPS_PROXY": proxy, "NO_PROXY": HOST}, False),
    ):
        done = run(*arguments, **environment)
        assert done.returncode == 0, done.stdout[-3000:]
        assert "marked0secret" not in done.stdout
        assert bool(scene.taken()) == is_proxied


def test_it_checks_patterns(run, scene):
    output = run(scene.write("play.yml", PLAYBOOK), KUBECONFIG=os.environ["KUBECONFIG"]).stdout
    assert '"regex": "([a-z]+_?)+_bucket"' in output
    assert "nested counts multiply" in output
