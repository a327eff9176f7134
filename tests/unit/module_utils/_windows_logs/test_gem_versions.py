"""Which gem a run plans, given what the record holds."""

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging
from support import planning

FIXED = {"package_url": "/gems/fluentd.gem", "version": "1.19.2", "checksum": "0" * 64}
TEMPLATE = {**FIXED, "package_url": "/gems/fluentd-{version}.gem"}
SECRET = {"version": "1.19.2"}  # a URL with a login is not recorded
STORE = {"es_host": "store.test", "es_username": "u", "pod_metadata": False}


def record(given):
    return planning.recorded(
        Logging, planning.plan(Logging, secrets=["package_url"] if given == SECRET else [], **STORE, **given)
    )


def package(operation, state, **given):
    job = planning.plan(Logging, operation, state, **STORE, **given)
    return {name: value for name, value in job.given.items() if name in FIXED}


@pytest.mark.parametrize("recorded", [FIXED, TEMPLATE, SECRET])
def test_a_gem_stays_as_it_is_until_the_user_moves_it(recorded):
    state = record(recorded)
    assert package("upgrade", state) == package("downgrade", state) == recorded


def test_a_version_moves_a_gem_in_the_playbooks_direction():
    state = record(TEMPLATE)
    for operation, version, other in (("upgrade", "1.19.3", "downgrade"), ("downgrade", "1.19.1", "upgrade")):
        assert package(operation, state, version=version) == {
            "package_url": TEMPLATE["package_url"],
            "version": version,
        }
        with pytest.raises(InputError, match=f"blindspot.openshift.{operation}"):
            package(other, state, version=version)


def test_a_version_without_a_file_and_another_kind_of_package_are_refused():
    with pytest.raises(InputError, match="windows_logging_version"):
        package("install", {}, package_url=TEMPLATE["package_url"])
    state = record(FIXED)
    with pytest.raises(InputError, match="Set windows_logging_package_url"):
        package("upgrade", state, version="1.19.3")
    with pytest.raises(InputError, match="has fluentd from a gem"):
        package("upgrade", state, package_url="/fluent-package.msi", version="6.0.4")
    assert package("upgrade", state, package_url=FIXED["package_url"], version="1.19.3")["version"] == "1.19.3"
