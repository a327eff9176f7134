"""The lab's API server refuses what OpenShift's refuses."""

import pytest

from lab import admission, cluster
from lab.api import Api, manifest, role_for
from lab.hypershift import planes
from lab.world import wait_for

pytestmark = pytest.mark.lab("cluster")
OPEN, PLAIN = "admission-open", "admission-plain"  # with PodSecurity's level `privileged`, and with its default
NO_SCC = "unable to validate against any security context constraint"
USE = ("security.openshift.io", "securitycontextconstraints", "use")
UNRESTRICTED = {
    "a host path": ({"volumes": [{"name": "host", "hostPath": {"path": "/run"}}]}, {}),
    "the host's network": ({"hostNetwork": True}, {}),
    "root": ({}, {"runAsUser": 0}),
    "a fixed user": ({"securityContext": {"runAsUser": 65534}}, {}),
    "an SELinux type": ({}, {"seLinuxOptions": {"type": "spc_t"}}),
    "privileges": ({}, {"privileged": True}),
    "a capability": ({}, {"capabilities": {"add": ["SYS_ADMIN"]}}),
}


def pod(namespace, account="default", scc=None, spec=None, security=None):
    container = {"name": "main", "image": "none", **({"securityContext": security} if security else {})}
    spec = {"serviceAccountName": account, "containers": [container], **(spec or {})}
    return manifest("Pod", "pod", namespace, annotations=scc and {"openshift.io/required-scc": scc}, spec=spec)


def refusal(client, item, method="POST"):
    """Empty if the object is admitted. Nothing is stored."""
    metadata = item["metadata"]
    url = client.url(item["kind"], metadata["name"] if method == "PUT" else None, metadata["namespace"])
    answer = client.http.request(method, url, json=item, params={"dryRun": "All"})
    return "" if answer.ok else answer.json()["message"]


@pytest.fixture(scope="module", autouse=True)
def tenant(api):
    """A user who may write Endpoints and ConfigMaps, but delete nothing."""
    user = {"kind": "User", "name": "tenant", "apiGroup": "rbac.authorization.k8s.io"}
    api.apply(manifest("Namespace", OPEN, labels=admission.PRIVILEGED), manifest("Namespace", PLAIN))
    for namespace in (OPEN, PLAIN):
        api.apply(manifest("ServiceAccount", "default", namespace))
        for scc in ("privileged", "node-exporter"):
            account = {"kind": "ServiceAccount", "name": scc, "namespace": namespace}
            api.apply(manifest("ServiceAccount", scc, namespace), *role_for(account, scc, namespace, [(*USE, scc)]))
    rules = [("", "endpoints configmaps", "create update"), ("", "endpoints/restricted", "create", "entitled")]
    api.apply(*role_for(user, "tenant", PLAIN, rules))
    client = Api(cluster.kubeconfig("tenant"))
    wait_for(lambda: not refusal(client, manifest("ConfigMap", "any", PLAIN)), "the rights")
    yield client
    for namespace in (OPEN, PLAIN):
        api.delete("Namespace", namespace)
    wait_for(lambda: not api.get("Namespace", OPEN) and not api.get("Namespace", PLAIN), "the namespaces to go")


@pytest.mark.parametrize("wish", UNRESTRICTED)
def test_a_pod_gets_only_what_an_scc_of_its_account_allows(api, wish):
    spec, security = UNRESTRICTED[wish]
    assert NO_SCC in refusal(api, pod(OPEN, "default", None, spec, security))
    assert NO_SCC in refusal(api, pod(OPEN, "default", "privileged", spec, security))
    assert NO_SCC in refusal(api, pod(OPEN, "privileged", "restricted-v2", spec, security))
    assert not refusal(api, pod(OPEN, "privileged", "privileged", spec, security))


def test_node_exporters_scc_allows_privileges_but_no_added_capability(api):
    assert not refusal(api, pod(OPEN, "node-exporter", None, *UNRESTRICTED["privileges"]))
    assert NO_SCC in refusal(api, pod(OPEN, "node-exporter", None, *UNRESTRICTED["a capability"]))


def test_pod_security_is_restricted_unless_the_namespace_says_otherwise(api):
    hosted = pod(PLAIN, "privileged", "privileged", {"hostNetwork": True})
    assert 'violates PodSecurity "restricted' in refusal(api, hosted)


def test_a_bare_pod_passes_only_with_what_restricted_v2_fills_in(api):
    assert not refusal(api, pod(PLAIN, spec={"initContainers": [{"name": "first", "image": "none"}]}))
    admin = Api(cluster.kubeconfig("another-admin", "system:masters"))
    assert "violates PodSecurity" in refusal(admin, pod(PLAIN))


@pytest.mark.parametrize("field", ["addresses", "notReadyAddresses"])
@pytest.mark.parametrize("address", ["10.128.0.7", "172.30.0.7", planes.ADDRESSES[0], planes.ADDRESSES[-1]])
def test_a_pods_address_in_endpoints_takes_a_right_of_its_own(tenant, field, address):
    def endpoints(name, ip):
        return manifest("Endpoints", name, PLAIN, subsets=[{field: [{"ip": ip}], "ports": [{"port": 443}]}])

    assert "is not allowed" in refusal(tenant, endpoints("other", address))
    assert not refusal(tenant, endpoints("entitled", address))
    assert not refusal(tenant, endpoints("other", "192.0.2.20"))  # a node's


def test_changing_an_objects_owner_takes_the_right_to_delete_it(api, tenant):
    item = api.apply(manifest("ConfigMap", "owned", PLAIN))
    assert not refusal(tenant, item, "PUT")
    uid = api.get("Namespace", PLAIN)["metadata"]["uid"]
    item["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Namespace", "name": PLAIN, "uid": uid}]
    assert "cannot set an ownerRef on a resource you can't delete" in refusal(tenant, item, "PUT")
