"""What `install` does about a recorded setting that is not given again."""

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import roles
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle import resets, review
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import roster
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.nodes import Node
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.feature import Logging
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.feature import Monitoring
from ansible_collections.blindspot.openshift.plugins.plugin_utils import _names
from ansible_collections.blindspot.openshift.plugins.plugin_utils._tables import variables_of
from support.memory_cluster import context
from support.planning import plan, recorded
from support.reviewing import checked

# Nothing is opened, stopped, redirected or moved when one of these returns to its default.
HARMLESS = {
    "windows_monitoring": "state node_name msi_url checksum alerts",
    "windows_logging": "state node_name package_url checksum es_product restart_docker discard_undelivered "
    "buffer_limit_mib",
    "hypershift_metrics": "state set silence_others fleet fleet_alerts guest_push_interval agent agent_shards "
    "agent_interval",
    "systemd_exporter": "state mode alerts unmanage_cmo",
    "baremetal_hw": "state alert_duration ignored_addresses",
}


@pytest.mark.parametrize("role", roles.ROLES)
def test_every_other_variable_is_guarded(role):
    assert [option.name for option in variables_of(role) if not option.guard] == HARMLESS[role].split()


def test_a_harmless_reset_only_gets_a_warning():
    (warning,) = checked("systemd_exporter", {"alerts": True})[1]
    assert warning.startswith("systemd_exporter_alerts is not given, so this run changes it from true to false.")
    assert len(checked("systemd_exporter", {"units": ["kubelet"]})[1]) == 1, "the default has that unit too"


@pytest.mark.parametrize(
    ("earlier", "now"),
    [({"alerts": True}, {"alerts": False}), ({"alerts": False}, {}), ({"units": ["a"]}, {"operation": "upgrade"})],
)
def test_no_word_if_it_is_given_or_stays(earlier, now):
    assert checked("systemd_exporter", earlier, **now)[1] == []


@pytest.mark.parametrize(
    ("role", "earlier", "is_external", "variable", "change"),
    [
        ("systemd_exporter", {"units": ["a"]}, False, "systemd_exporter_units", '["a"] to ["defaults"]'),
        ("systemd_exporter", {"blindspot_image": "mine"}, False, "blindspot_image", "mine to (not set)"),
        ("systemd_exporter", {}, True, "blindspot_objects", "external to applied"),
        ("hypershift_metrics", {"guest_push": True}, False, "hypershift_metrics_guest_push", "true to false"),
    ],
)
def test_a_harmful_one_is_refused_until_it_is_allowed(role, earlier, is_external, variable, change):
    with pytest.raises(InputError) as refusal:
        checked(role, earlier, is_external=is_external, reset=["systemd_exporter_image"])
    assert f"{variable} from {change}" in str(refusal.value)
    assert str(refusal.value).endswith(f"-e blindspot_reset=systemd_exporter_image,{variable}")
    for allowed in (variable, "all"):
        assert f"setting: {variable}: " in checked(role, earlier, is_external=is_external, reset=[allowed])[0][0]


def on_two_nodes(feature, earlier, is_gone=False, **now):
    def jobs(state, given):
        return [plan(feature, state=state, name=name, node=Node(name, "192.0.2.7" + name), **given) for name in "12"]

    before = recorded(feature, *jobs({}, earlier), live="12")
    before = roster.following(before, {"master": ""}) if is_gone else before
    planned = feature(jobs(before, now))
    after = planned.settings(recorded(feature, *planned.jobs, state=before, live="12"))
    found = review.changes(feature.variables, planned.settings_before(context(recorded=before)), after)
    return resets.check(found, planned.jobs[0].run)


@pytest.mark.parametrize("is_gone", [False, True])
@pytest.mark.parametrize(
    ("earlier", "change"),
    [
        ({"tls": False}, "tls from false to true"),
        ({"version": "0.30.4"}, "version from 0.30.4 to 0.31.8"),
        ({"allowed_sources": ["10.0.0.1/32"]}, 'allowed_sources from ["10.0.0.1/32"] to (not set)'),
        ({"collectors": ["defaults", "iis"]}, 'collectors from ["defaults", "iis"] to ["defaults"]'),
    ],
)
def test_it_is_named_once_for_all_nodes_even_if_they_have_been_away(earlier, change, is_gone):
    with pytest.raises(InputError) as refusal:
        on_two_nodes(Monitoring, earlier, is_gone)
    assert f"windows_monitoring_{change} on 1, 2." in str(refusal.value)


def test_a_secret_is_named_but_a_setting_without_effect_may_go():
    with pytest.raises(InputError, match=r"windows_logging_es_ca_cert from \(a secret\) to \(not set\)"):
        on_two_nodes(Logging, {"es_host": "store", "secrets": ["es_ca_cert"]}, es_host="store")
    assert on_two_nodes(Monitoring, {"version": "0.31.8"}) == []
    assert len(on_two_nodes(Logging, {"es_host": "a", "metrics_port": 9500}, es_host="a", metrics=False)) == 1


def test_a_name_that_is_no_variable_is_refused():
    _names.require_variables("blindspot_reset", ["all", "windows_monitoring_tls", "blindspot_objects"])
    for word in ("tls", "windows_monitoring_tsl"):
        with pytest.raises(InputError, match="windows_monitoring_tls"):
            _names.require_variables("blindspot_reset", [word])
