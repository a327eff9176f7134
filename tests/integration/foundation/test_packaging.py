import tarfile

import pytest

from support import ROOT, releases
from support.playbooks import play

pytestmark = pytest.mark.lab("monitoring")


def from_tarball(tmp_path):
    tarball = releases.build(ROOT, tmp_path / "dist")
    with tarfile.open(tarball) as archive:
        top_level = {name.partition("/")[0] for name in archive.getnames()}
    assert not [name for name in top_level if name.startswith(".") or name in ("tests", "molecule")]
    return tarball


def from_git(tmp_path):
    source = releases.source_copy(tmp_path / "source")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.test")
    for arguments in (("init",), ("add", "."), (*identity, "commit", "--message=all"), ("tag", "v1")):
        releases.run("git", *arguments, cwd=source)
    return f"git+file://{source},v1"


@pytest.mark.parametrize("source", [from_tarball, pytest.param(from_git, marks=pytest.mark.slow)])
def test_an_installed_copy_runs(source, tmp_path, api):
    options = {"env": releases.install(source(tmp_path), tmp_path / "installed"), "inventory": tmp_path / "hosts"}
    options["inventory"].write_text(
        "[windows]\nn windows_monitoring_node_ip=192.0.2.19 windows_monitoring_install=no\n"
    )
    result = play("windows_monitoring", "-vv", blindspot_wait=False, **options)
    assert f"task path: {tmp_path}/installed/" in result
    assert (
        api.get("Endpoints", "windows-exporter", "openshift-windows")["subsets"][0]["addresses"][0]["ip"]
        == "192.0.2.19"
    )
    play("uninstall", blindspot_roles="windows_monitoring", **options)
    assert api.get("Namespace", "openshift-windows") is None
