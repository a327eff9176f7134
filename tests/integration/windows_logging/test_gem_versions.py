"""Which gem a run plans, given what the record holds. No node is contacted."""

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.applier import Applier
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import Cluster
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging

pytestmark = pytest.mark.lab("cluster")
FIXED = {"package_url": "/gems/fluentd.gem", "version": "1.19.2", "checksum": "0" * 64}
TEMPLATE = {**FIXED, "package_url": "/gems/fluentd-{version}.gem"}
SECRET = {"version": "1.19.2"}  # a URL with a login is not recorded


def step(operation, name, hosts=(), jobs=()):
    role = Logging(Applier(Cluster.connect({}), "windows_logging", Run(operation, "1.0.0", wait=False)))
    return role.step({"step": name, "hosts": hosts, "jobs": jobs})


def plan(operation, given, secrets=()):
    settings = {"node_ip": "192.0.2.19", "es_host": "store.test", "es_username": "u", "pod_metadata": False, **given}
    return step(operation, "plan", [{"name": "n", "given": settings, "secrets": secrets}])["jobs"]["n"]


def package(operation, **given):
    return {name: value for name, value in plan(operation, given)["given"].items() if name in FIXED}


@pytest.fixture
def record():
    def install(given):
        step("install", "record", jobs=[plan("install", given, ["package_url"] if given == SECRET else [])])

    yield install
    step("uninstall", "forget")


@pytest.mark.parametrize("recorded", [FIXED, TEMPLATE, SECRET])
def test_a_gem_stays_as_it_is_until_the_user_moves_it(record, recorded):
    record(recorded)
    assert package("upgrade") == package("downgrade") == recorded


def test_a_version_moves_a_gem_in_the_playbooks_direction(record):
    record(TEMPLATE)
    for operation, version, other in (("upgrade", "1.19.3", "downgrade"), ("downgrade", "1.19.1", "upgrade")):
        assert package(operation, version=version) == {"package_url": TEMPLATE["package_url"], "version": version}
        with pytest.raises(InputError, match=f"blindspot.openshift.{operation}"):
            package(other, version=version)


def test_a_version_without_a_file_and_another_kind_of_package_are_refused(record):
    with pytest.raises(InputError, match="windows_logging_version"):
        package("install", package_url=TEMPLATE["package_url"])
    record(FIXED)
    with pytest.raises(InputError, match="Set windows_logging_package_url"):
        package("upgrade", version="1.19.3")
    with pytest.raises(InputError, match="has fluentd from a gem"):
        package("upgrade", package_url="/fluent-package.msi", version="6.0.4")
    assert package("upgrade", package_url=FIXED["package_url"], version="1.19.3")["version"] == "1.19.3"
