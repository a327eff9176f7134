"""What the role does to objects that others own. None of this waits for data."""

import re

import pytest
import yaml

from lab import cluster, crds
from lab.api import API_VERSIONS, manifest, role_for
from lab.hypershift import PLANES, cmo, planes, telemeter
from support import hypershift as role
from support import playbooks

pytestmark = pytest.mark.lab("hypershift")
ALPHA, BETA = PLANES
THEIR_SWITCH = "# Ask the platform team.\nprometheusK8s:\n  retention: 3d  # disks are small\n"
THEIR_SETTINGS = "prometheus:\n  remoteWrite:\n    # long-term store\n    - url: http://192.0.2.31:9/write\n"


def metrics_set(api):
    container = api.get("Deployment", "operator", "hypershift")["spec"]["template"]["spec"]["containers"][0]
    return {one["name"]: one["value"] for one in container.get("env", [])}.get("METRICS_SET")


def operator_with(name):
    item = planes.operator()
    item["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "METRICS_SET", "value": name}]
    return item


@pytest.fixture
def removed(api):
    yield
    if api.get("ConfigMap", "blindspot-hypershift-metrics", "openshift-config"):
        role.uninstall()


def test_other_settings_stay_and_a_given_set_is_taken_back(api, removed):
    API_VERSIONS["multicluster.openshift.io/v1"] = "MultiClusterEngine"
    crds.install(api, crds.open_schema("MultiClusterEngine", False))
    api.apply(manifest("Namespace", "local-cluster"))
    where = ("hypershift-operator-install-flags", "local-cluster")
    theirs = (
        role.config(role.SWITCH, THEIR_SWITCH),
        role.config(role.SETTINGS, THEIR_SETTINGS),
        manifest("MultiClusterEngine", "engine"),
        manifest("ConfigMap", *where, data={"installFlagsToAdd": "--enable-ci-debug-output"}),
    )
    with role.present(api, *theirs):
        before = playbooks.dump()
        assert "restarts HyperShift's operator and every control-plane" in role.apply(
            "--check", hypershift_metrics_set="sre"
        )
        role.apply(hypershift_metrics_set=" Sre ", hypershift_metrics_clusters="beta")
        assert role.text_of(api, role.SWITCH) == THEIR_SWITCH + "enableUserWorkload: true\n"
        assert role.text_of(api, role.SETTINGS).startswith(THEIR_SETTINGS)
        assert len(yaml.safe_load(role.text_of(api, role.SETTINGS))["prometheus"]["remoteWrite"]) == 2
        assert metrics_set(api) == "SRE"
        assert api.get("ConfigMap", *where)["data"]["installFlagsToAdd"] == "--enable-ci-debug-output --metrics-set SRE"
        assert "etcd_server_has_leader" in api.get("ConfigMap", "sre-metric-set", "hypershift")["data"]["config"]
        assert [role.opted_out(api, plane) for plane in PLANES] == [False, True]
        name = "name: blindspot-telemetry\n"
        indent = re.search(f"(.*){name}", role.text_of(api, role.SETTINGS))[1].replace("-", " ")
        proxied = role.text_of(api, role.SETTINGS).replace(name, f"{name}{indent}proxyUrl: http://192.0.2.1:1\n", 1)
        api.patch("ConfigMap", *role.SETTINGS, {"data": {"config.yaml": proxied}})
        assert role.apply(hypershift_metrics_set="SRE", hypershift_metrics_clusters="beta").changed == 0
        role.uninstall()
        assert playbooks.dump() == before


def test_an_operator_whose_set_mce_would_take_back_is_left_alone(api, removed):
    API_VERSIONS["multicluster.openshift.io/v1"] = "MultiClusterEngine"
    crds.install(api, crds.open_schema("MultiClusterEngine", False))
    imported = {"overrides": {"components": [{"name": "local-cluster", "enabled": False}]}}
    with role.present(api, manifest("MultiClusterEngine", "engine", spec=imported)):
        result = role.apply("--check", hypershift_metrics_set="sre")
    assert "HyperShift's operator keeps its own set" in result
    assert "restarts HyperShift's operator" not in result


def test_the_clusters_own_set_is_followed_and_monitoring_that_was_on_stays_on(api, removed):
    with (
        role.replaced(api, operator_with("all"), planes.operator()),
        role.present(api, role.config(role.SWITCH, "enableUserWorkload: true\n"), role.config(role.SETTINGS, None)),
    ):
        assert "series under All" in role.apply()
        assert metrics_set(api) == "all"
        assert "blindspot-telemetry" in role.text_of(api, role.SETTINGS)
        role.uninstall(blindspot_wait=False)
        assert role.text_of(api, role.SWITCH) == "enableUserWorkload: true\n"
        assert "data" not in api.get("ConfigMap", *role.SETTINGS)


def test_without_credentials_the_rest_is_done_and_monitoring_that_others_use_stays_on(api, removed):
    credentials = cmo.pull_secret({"cloud.openshift.com": {"auth": telemeter.CREDENTIAL}})
    with role.replaced(api, cmo.pull_secret({}), credentials):
        assert "telemetry is off: Secret openshift-config/pull-secret has no credentials" in role.apply()
    assert role.text_of(api, role.SETTINGS) is None
    assert role.opted_out(api, ALPHA)
    with role.present(api, role.others_rule("default")):
        assert "stays on, since others now use it: PrometheusRule default/theirs" in role.uninstall()
    assert "enableUserWorkload: true" in role.text_of(api, role.SWITCH)
    api.delete("ConfigMap", *role.SWITCH)


def test_telemetry_is_left_alone_where_the_cluster_opts_out_or_hypershift_sends_it(api):
    with role.present(api, role.config(role.SWITCH, "telemeterClient:\n  enabled: false\n")):
        opted_out = role.apply("--check", "--diff")
    with role.replaced(api, planes.operator("--enable-uwm-telemetry-remote-write"), planes.operator()):
        managed = role.apply("--check", "--diff")
    assert "cluster-monitoring-config opts out" in opted_out
    assert "telemetry is left to HyperShift's operator" in managed
    assert role.SETTINGS[0] not in opted_out
    assert role.SETTINGS[0] not in managed


def test_refusals_come_before_the_first_write(api):
    override = {"kind": "Deployment", "group": "apps", "name": "cluster-monitoring-operator", "unmanaged": True}
    with playbooks.api_writes() as writes:
        result = role.apply(
            fails=True, hypershift_metrics_set="everything", hypershift_metrics_sre_metrics={"ectd": "a"}
        )
        assert "Choose from: Telemetry, SRE, All" in result
        assert "Did you mean etcd?" in result
        with role.present(api, role.config(role.SETTINGS, "prometheus:\n  a: 1\n b: 2\n")):
            assert "line 3" in role.apply(fails=True)
        api.patch("ClusterVersion", "version", None, {"spec": {"overrides": [override]}})
        try:
            assert "makes the cluster monitoring operator unmanaged" in role.apply(fails=True)
        finally:
            api.patch("ClusterVersion", "version", None, {"spec": {"overrides": None}})
    assert not [write for write in writes if "selfsubjectaccessreviews" not in write]


def test_a_pull_secret_that_may_not_be_read_is_an_error(api):
    reader = {"kind": "User", "name": "reader", "apiGroup": "rbac.authorization.k8s.io"}
    groups = ("apps", "config.openshift.io", "hypershift.openshift.io", "image.openshift.io", "monitoring.coreos.com")
    rules = [("", "configmaps namespaces pods services", "get list"), *((group, "*", "get list") for group in groups)]
    with role.present(api, *role_for(reader, "reader", None, rules)):
        result = role.apply(fails=True, env={"KUBECONFIG": cluster.kubeconfig("reader")})
    assert "get secrets in openshift-config" in result
