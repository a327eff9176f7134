"""Builds and installs copies of the collection outside the checkout."""

import os
import re
import shutil
import subprocess

from support import ROOT


def run(*command, **options):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def source_copy(folder, version=None):
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "dist"))
    if version:
        galaxy = folder / "galaxy.yml"
        galaxy.write_text(re.sub(r"^version: .*$", f"version: {version}", galaxy.read_text(), flags=re.M))
    return folder


def build(source, folder):
    run("ansible-galaxy", "collection", "build", source, "--output-path", folder)
    (tarball,) = folder.glob("*.tar.gz")
    return tarball


def install(what, folder):
    """Returns the environment in which that copy is the only one."""
    others = os.environ["ANSIBLE_COLLECTIONS_PATH"].split(":")[-1]
    environment = {"ANSIBLE_COLLECTIONS_PATH": f"{folder}:{others}", "PYTHONPATH": ""}
    run("ansible-galaxy", "collection", "install", what, "--no-deps", "-p", folder, env={**os.environ, **environment})
    return environment
