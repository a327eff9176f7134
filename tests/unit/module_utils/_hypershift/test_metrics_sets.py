import re

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift import metrics_sets
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.components import (
    BY_KEY,
    COMPONENTS,
    for_monitor,
)
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.metrics_sets import MetricsSet
from ansible_collections.blindspot.openshift.plugins.module_utils._prometheus import re2
from support import reference

BUCKET = "apiserver_request_duration_seconds_bucket"
NAMES = {name for c in COMPONENTS for name in (*c.telemetry, *c.sre) if re2.is_name(name)} | {
    "apiserver_admission_step_admission_latencies_seconds_sum",
    "etcd_debugging_mvcc_keys_total",
    "go_threads",
    "root_ca_cert_publisher_sync_duration_seconds_sum",
}
SERIES = {(name, "") for name in NAMES} | {(BUCKET, le) for le in ("0.15", "1", "3", "3.0", "+Inf")}


def kept(steps, series=SERIES):
    def passes(step, name, le):
        value = ";".join({"__name__": name, "le": le}[label] for label in step["sourceLabels"])
        return bool(re.fullmatch(step["regex"], value)) == (step["action"] == "keep")

    return {one for one in series if all(passes(step, *one) for step in steps)}


@pytest.mark.parametrize("component", COMPONENTS, ids=lambda component: component.key)
@pytest.mark.parametrize("additions", [{}, {"extra": ["etcd_.*", "go_.+"]}, {"required": ["apiserver_.*"]}])
def test_each_set_lies_within_the_next(component, additions):
    options = {kind: {component.key: patterns} for kind, patterns in additions.items()}
    telemetry, sre, everything = (
        kept(MetricsSet(name, **options).relabelings(component)) for name in ("Telemetry", "SRE", "All")
    )
    assert telemetry <= sre <= everything
    assert {(name, "") for name in component.telemetry if re2.is_name(name)} <= telemetry
    assert {(name, "") for name in component.sre if re2.is_name(name)} <= sre


def test_telemetry_keeps_its_own_and_the_required_metrics_only():
    chosen = MetricsSet(required={"kubeControllerManager": ["go_threads"]}, extra={"kubeControllerManager": [".*"]})
    assert kept(chosen.relabelings(BY_KEY["kubeControllerManager"])) == {
        ("pv_collector_total_pv_count", ""),
        ("go_threads", ""),
    }
    assert kept(chosen.relabelings(BY_KEY["kubeScheduler"])) == set()


def test_sre_takes_additions_and_thins_the_request_histogram():
    result = kept(MetricsSet("SRE", extra={"kubeAPIServer": ["go_thr.*"]}).relabelings(BY_KEY["kubeAPIServer"]))
    assert ("go_threads", "") in result
    assert {le for name, le in result if name == BUCKET} == {"", "1", "+Inf"}


def test_the_sets_agree_with_hypershift():
    keys = {"KAS": "kubeAPIServer", "KCM": "kubeControllerManager", "NTO": "nodeTuningOperator"}
    keys |= {"Scheduler": "kubeScheduler", "SchedulerResource": "kubeSchedulerResourceMetrics"}
    by_lower = {key.lower(): component for key, component in BY_KEY.items()}
    theirs = yaml.safe_load(reference("hypershift/metrics-sets-main.yaml").read_text())
    spelled_out = {
        (prefix + word, "")
        for step in theirs["KAS"]["All"]
        for prefix in ["", step["regex"].partition("(")[0]]
        for word in re.findall(r"\w+", step["regex"])
    }
    series = SERIES | spelled_out
    for name, sets in theirs.items():
        component = by_lower[keys.get(name, name).lower()]
        assert kept(MetricsSet("All").relabelings(component), series) == kept(sets["All"], series), name
        added = kept(MetricsSet().relabelings(component)) ^ kept(sets["Telemetry"])
        assert added <= {("apiserver_resource_objects", ""), ("cluster_version_capability", "")}, name


def test_an_unknown_component_keeps_hypershifts_filter():
    live = [{"action": "keep", "regex": "a"}, {"targetLabel": "_id", "replacement": "x"}]
    component = for_monitor("karpenter")
    assert (component.target_labels, MetricsSet().relabelings(component, live)) == ({"job": "karpenter"}, live[:1])


def test_a_monitors_path_tells_its_endpoints_apart():
    assert for_monitor("kube-scheduler").key == "kubeScheduler"
    assert for_monitor("monitor-ovn-control-plane-metrics").job == "ovnkube-control-plane"
    assert for_monitor("kube-scheduler", "/metrics/resources").key == "kubeSchedulerResourceMetrics"


def test_set_names_as_people_write_them():
    assert {metrics_sets.read_name("set", word) for word in ("sre", "SRE", " Sre ")} == {"SRE"}
    with pytest.raises(InputError, match="Telemetry, SRE, All"):
        metrics_sets.read_name("set", "everything")


def test_additions_as_people_write_them():
    given = {"kube-apiserver": "a, b.*", " ETCD ": "c{1,2}", "kube-scheduler": ["d"], "cvo": None}
    expected = {"kubeAPIServer": ["a", "b.*"], "etcd": ["c{1,2}"], "kubeScheduler": ["d"]}
    assert metrics_sets.read_extra("extra", given) == expected


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"kubeAPIServr": ["a"]}, "Did you mean kubeAPIServer"),
        ({"etcd": ["a("]}, "RE2"),
        ({"etcd": ['a{b="c"}']}, "by label"),
        ({"cvo": ["etcd_server_id"]}, "even the set All drops"),
        (["a"], "must map components"),
    ],
)
def test_wrong_additions_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        metrics_sets.read_extra("extra", given)
