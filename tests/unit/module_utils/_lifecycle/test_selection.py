import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.roles import ROLES, WINDOWS_ROLES
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle import report, selection
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.selection import (
    CLUSTER,
    WINDOWS,
    Host,
    Request,
)


def host(name, in_limit=True, **settings):
    return Host(name, WINDOWS, "c", settings, in_limit)


@pytest.mark.parametrize(
    ("request_", "named", "roles", "required"),
    [
        (Request("install"), None, WINDOWS_ROLES, []),
        (Request("uninstall"), None, ROLES, []),
        (Request("install"), ["all"], ROLES, []),
        (Request("uninstall"), ["windows_logging"], ["windows_logging"], ["windows_logging"]),
        (Request("install", "baremetal_hw"), ["windows_logging"], ["baremetal_hw"], ["baremetal_hw"]),
        (Request("install", tags=["systemd_exporter"]), None, ["systemd_exporter"], ["systemd_exporter"]),
        (Request("uninstall", tags=["systemd_exporter"]), ["windows_logging"], [], []),
        (Request("uninstall", tags=["somebody_elses"]), None, [], []),
        (Request("install", tags=["all"], skip_tags=["windows_logging"]), None, ["windows_monitoring"], []),
    ],
)
def test_the_roles(request_, named, roles, required):
    choice = selection.choose(request_, [host("a"), host("b", **({"roles": named} if named else {}))])
    assert (choice.roles, choice.required) == (list(roles), required)


def test_hosts_must_agree_and_those_within_the_limit_come_first():
    assert selection.agreed("roles", [host("a", roles=["x", "y"]), host("b", roles=["y", "x"])]) == ["x", "y"]
    assert selection.agreed("roles", [host("a"), host("b", False, roles=["x"])]) == ["x"]
    assert selection.agreed("roles", [host("a", roles=["y"]), host("b", False, roles=["x"])]) == ["y"]
    with pytest.raises(InputError, match="is y for a, but x for b"):
        selection.agreed("roles", [host("a", roles=["y"]), host("b", roles=["x"])])


def test_localhost_is_stray_only_if_nothing_ties_it_to_its_cluster():
    default, named = Host("localhost", CLUSTER, "other"), Host("localhost", CLUSTER, "other", {"context": "x"})
    assert selection.is_stray(default, [default, host("a")])
    assert not selection.is_stray(named, [named, host("a")])
    assert not selection.is_stray(default, [default])
    assert not selection.is_stray(default, [default, host("a"), Host("b", WINDOWS, "other")])


def test_a_fault_fails_its_own_host_or_else_the_clusters():
    hop = {"role": "r", "subject": "s", "hop": "h", "state": "broken", "detail": "d", "fix": "f"}
    assert list(report.problems_by_host([{**hop, "host": "b"}], ["c", "a", "b"], "c")) == ["b"]
    assert list(report.problems_by_host([hop], ["c", "a", "b"], "c")) == ["c"]
    assert list(report.problems_by_host([hop], ["a", "b"], None)) == ["a", "b"]
