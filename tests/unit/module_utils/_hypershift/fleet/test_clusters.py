import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.fleet import clusters

EXTERNAL_NAME = {
    "services": [{"service": "APIServer", "servicePublishingStrategy": {"route": {"hostname": "api.example"}}}]
}
AWS = {"platform": {"type": "AWS"}}


def having(spec, condition, status):
    return {"spec": spec, "status": {"conditions": [{"type": condition, "status": status}]}}


@pytest.mark.parametrize(
    ("spec", "condition", "status", "fails"),
    [
        ({}, "Degraded", "False", False),
        ({}, "Degraded", "Unknown", True),
        ({}, "Available", "Unknown", True),
        ({}, "NewInSomeRelease", "False", False),
        ({}, "ExternalDNSReachable", "Unknown", False),
        (EXTERNAL_NAME, "ExternalDNSReachable", "Unknown", True),
        (AWS, "ValidAWSKMSConfig", "Unknown", False),
        ({**AWS, "secretEncryption": {"kms": {"aws": {"region": "x"}}}}, "ValidAWSKMSConfig", "Unknown", True),
        (AWS, "ValidOIDCConfiguration", "False", True),
        ({"platform": {"type": "KubeVirt"}}, "ValidOIDCConfiguration", "Unknown", False),
        ({"platform": {"type": "KubeVirt"}}, "KubeVirtNodesLiveMigratable", "False", False),
    ],
)
def test_a_clusters_conditions(spec, condition, status, fails):
    assert clusters.hosted_cluster(having(spec, condition, status)).failing == ((condition,) if fails else ())


@pytest.mark.parametrize(
    ("spec", "condition", "status", "fails"),
    [
        ({"replicas": 2}, "AutoscalingEnabled", "False", False),
        ({"autoScaling": {"min": 0, "max": 2}}, "AutoscalingEnabled", "False", True),
        ({"management": {"autoRepair": True}}, "AutorepairEnabled", "True", False),
        ({}, "UpdatingVersion", "True", True),
    ],
)
def test_a_pools_conditions(spec, condition, status, fails):
    assert clusters.node_pool(having(spec, condition, status)).failing == ((condition,) if fails else ())


def test_v1alpha1_has_no_desired_version_but_the_history_tells():
    version = {"desired": {"image": "release"}, "history": [{"state": "Partial", "version": "4.11.2"}]}
    cluster = clusters.hosted_cluster({"status": {"version": version}})
    assert (cluster.version, cluster.desired_version) == ("", "4.11.2")


def test_zero_replicas_is_not_the_older_node_count():
    assert clusters.node_pool({"spec": {"replicas": 0, "nodeCount": 3}}).max_replicas == 0
    assert clusters.node_pool({"spec": {"nodeCount": 3}}).max_replicas == 3
