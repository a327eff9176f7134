"""One story for each stack, in order, under the rules of a stock OpenShift GitOps."""

import subprocess

import pytest
import yaml

from lab.hypershift import PLANES
from lab.hypershift.planes import Plane
from lab.world import wait_for
from support import docs, eventually, hypershift, playbooks, stacks
from support.argo_cd import Application
from support.playbooks import broken, dump, play

pytestmark = [pytest.mark.lab("hypershift", "systemd", "baremetal"), pytest.mark.slow]
ALPHA, BETA = PLANES
PASSING = Plane("clusters", "passing")


class Admin:
    def __init__(self, folder, stack):
        self.folder, self.application = (
            folder / "clusters/prod/blindspot",
            Application(folder / "clusters/prod/blindspot"),
        )
        self.own_file = folder / "monitoring.yaml"
        self.own_file.write_text(
            yaml.safe_dump_all(hypershift.config(one, None) for one in (hypershift.SWITCH, hypershift.SETTINGS))
        )
        self.variables = {
            "blindspot_roles": "hypershift_metrics,systemd_exporter,baremetal_hw",
            "blindspot_objects": "external",
            "blindspot_stack": stack,
            "blindspot_render_dir": str(self.folder),
            "blindspot_render_merge": {
                name: str(self.own_file) for name, _ in (hypershift.SWITCH, hypershift.SETTINGS)
            },
        }

    def run(self, name):
        return play(name, **self.variables)

    def commit(self):
        """Renders, grants the rights as the manual says, and has Argo CD sync."""
        result = self.run("render")
        rights = docs.example("2-tasks/gitops.md", "Argo CD", "sh").splitlines()[0]
        subprocess.run(rights, shell=True, check=True, cwd=self.own_file.parent)
        subprocess.run(["kubectl", "apply", "--server-side", "--force-conflicts", "-f", self.own_file], check=True)
        self.application.sync()
        return result


@pytest.fixture(scope="module", params=["platform", "user_workload"])
def admin(request, api, tmp_path_factory):
    before, admin = dump(), Admin(tmp_path_factory.mktemp("git"), request.param)
    (admin.own_file.parent / ".git").mkdir()
    PASSING.create(api)
    yield admin
    PASSING.delete(api)
    play("uninstall", blindspot_objects="applied")
    for where in (hypershift.SWITCH, hypershift.SETTINGS):
        api.delete("ConfigMap", *where)
    for kind, _, name in dump():
        if name.startswith("blindspot-gitops-"):
            api.delete(kind, name)
    eventually(lambda: dump().keys() - before.keys(), set())


def test_the_data_arrives_with_the_rendered_rights_and_without_endpoints(admin, api):
    admin.commit()
    source = yaml.safe_load((admin.folder / "argocd/application.yaml").read_text())["spec"]["source"]
    assert source["path"] == "clusters/prod/blindspot"
    admin.run("install")
    wait_for(lambda: "render again later" not in admin.commit(), "all data", 240)
    assert "time to render" not in admin.run("install")
    for plane in (*PLANES, PASSING):
        hypershift.await_scraped_once(api, plane)
    eventually(lambda: broken(playbooks.verify(fails=None)), [], 120)


def test_syncs_go_on_after_a_hosted_cluster_is_deleted_and_nothing_alerts(admin, api):
    mirror = hypershift.mirror_namespace(api, PASSING)
    PASSING.delete(api)
    wait_for(lambda: not api.get("Namespace", PASSING.namespace), "the plane to go")
    admin.application.sync()
    eventually(lambda: stacks.query(f'hypershift_mirror_in_sync{{plane="{PASSING.namespace}"}}'), [])
    eventually(lambda: stacks.query(f'up{{namespace="{mirror}"}}'), [])
    # The lab's alert has no `for`, so it may fire while the pods go. It must end with them, and not with a render.
    eventually(lambda: stacks.query(f'ALERTS{{namespace="{mirror}"}}'), [])
    admin.commit()
    wait_for(lambda: not api.get("Namespace", mirror), "its mirror to be pruned")


def test_a_deselected_plane_leaves_nothing_behind(admin, api):
    mirror = hypershift.mirror_namespace(api, BETA)
    admin.variables["hypershift_metrics_clusters"] = ALPHA.name
    admin.run("install")
    admin.commit()
    assert "time to render" not in admin.run("install")
    wait_for(lambda: not api.get("Namespace", mirror), "its mirror to be pruned")
    assert not hypershift.opted_out(api, BETA)
    assert [key for key in dump() if key[1] == BETA.namespace and key[2].startswith("blindspot")] == []
