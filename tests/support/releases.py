"""Builds and installs copies of the collection outside the checkout."""

import os
import re
import shutil
import subprocess

from support import ROOT

COMMITS = {"0.1.0": "a9dc3c3", "0.2.0": "6d0c891"}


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


def only_copy_in(folder):
    others = os.environ["ANSIBLE_COLLECTIONS_PATH"].split(":")[-1]
    return {"ANSIBLE_COLLECTIONS_PATH": f"{folder}:{others}", "PYTHONPATH": ""}


def install(what, folder):
    """Returns the environment in which that copy is the only one."""
    environment = only_copy_in(folder)
    run("ansible-galaxy", "collection", "install", what, "--no-deps", "-p", folder, env={**os.environ, **environment})
    return environment


def released(version, folder):
    """The environment in which an earlier release, taken from this repository's history, is the collection."""
    target = folder / "ansible_collections/blindspot/openshift"
    target.mkdir(parents=True)
    run("git", "archive", "--output", folder / "release.tar", COMMITS[version], cwd=ROOT)
    shutil.unpack_archive(folder / "release.tar", target)
    return only_copy_in(folder)
