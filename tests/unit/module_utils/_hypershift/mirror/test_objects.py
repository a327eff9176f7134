import re

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.mirror import copies as model
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.mirror import objects as mirror
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.scrape_sources import Source, Target
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.pod_program import PodProgram
from support.memory_cluster import no_code


def test_namespaces_are_valid_and_distinct():
    planes = [("east-web", "1"), ("west-web", "2"), ("east-web", "3"), ("a" * 63, "4"), ("a" * 62 + "b", "4")]
    names = {mirror.namespace_for(*plane) for plane in planes}
    assert len(names) == len(planes)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{0,61}[a-z0-9]", name) for name in names)


def test_targets_survive_the_way_through_endpoints():
    targets = {Target("a", "p", "10.0.0.1", 1), Target("a", "q", "fd00::2", 2), Target("a", "r", "10.0.0.3", 1)}
    subsets = model.subsets("plane", targets)
    assert len(subsets) == 2
    assert model.targets_in({"subsets": subsets}) == targets


def test_keys_are_granted_only_by_their_names():
    source = Source("a", "a", [{}], 1, tls={"ca": ["ConfigMap", "root-ca", "ca.crt"]})
    objects = mirror.workload(PodProgram("mirror", "ours", "image", no_code("mirror")), [source])
    (role,) = (item for item in objects if item["kind"] == "ClusterRole")
    assert [(rule["resources"], rule.get("resourceNames")) for rule in role["rules"]] == [
        (["endpoints", "pods"], None),
        (["configmaps"], ["root-ca"]),
    ]
