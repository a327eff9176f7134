"""The webhooks of ROSA and OpenShift Dedicated that concern us, as policies, and a customer's cluster-admin."""

from contextlib import contextmanager

from lab import cluster
from lab.api import Api, manifest
from lab.world import wait_for

ADMIN = "customer"
# Of the namespaces that Red Hat lists as its own, those that the lab has.
_RED_HATS = (
    "request.namespace.matches('^(default|openshift|kube-.*|"
    "openshift-(config|config-managed|logging|machine-api|monitoring|user-workload-monitoring))$')"
)
_OPEN_TO_CUSTOMERS = ["openshift-logging", "openshift-user-workload-monitoring", "openshift-operators"]
_BINDS_THE_PLATFORM = (
    "oldObject.?subjects.orValue([]).exists(s, s.kind == 'ServiceAccount'"
    " && s.namespace.matches('^openshift-|kube-system')"
    f" && !(s.namespace in {[*_OPEN_TO_CUSTOMERS, 'openshift-gitops']}))"
)
_TOLERATES_RED_HATS_NODES = (
    "object.spec.?tolerations.orValue([]).exists(t, t.?effect.orValue('').endsWith('NoSchedule')"
    " && t.?key.orValue('') in ['node-role.kubernetes.io/master', 'node-role.kubernetes.io/infra'])"
)
_IS_HUMAN = "!request.userInfo.username.matches('^(system:|kube:|lab$)')"
_WRITES = "CREATE UPDATE DELETE"
# For each resource: its group, the operations, and when they are refused.
_REFUSALS = {
    "clusterrolebindings": ("rbac.authorization.k8s.io", "DELETE", f"{_IS_HUMAN} && {_BINDS_THE_PLATFORM}"),
    "clusterversions": ("config.openshift.io", _WRITES, _IS_HUMAN),
    "networkpolicies": ("networking.k8s.io", _WRITES, f"{_IS_HUMAN} && {_RED_HATS}"),
    "prometheusrules": (
        "monitoring.coreos.com",
        _WRITES,
        f"{_IS_HUMAN} && {_RED_HATS} && request.namespace != 'openshift-user-workload-monitoring'",
    ),
    "serviceaccounts": ("", "DELETE", f"{_IS_HUMAN} && {_RED_HATS} && !(request.namespace in {_OPEN_TO_CUSTOMERS})"),
    "pods": ("", "CREATE", f"!{_RED_HATS} && {_TOLERATES_RED_HATS_NODES}"),
}


def _objects():
    for resource, (group, operations, when) in _REFUSALS.items():
        rule = {"apiGroups": [group], "apiVersions": ["*"], "resources": [resource], "operations": operations.split()}
        verdict = {"expression": f"!({when})", "message": "Red Hat manages this", "reason": "Forbidden"}
        spec, name = {"matchConstraints": {"resourceRules": [rule]}, "validations": [verdict]}, f"sre-{resource}"
        yield manifest("ValidatingAdmissionPolicy", name, spec=spec)
        yield manifest(
            "ValidatingAdmissionPolicyBinding", name, spec={"policyName": name, "validationActions": ["Deny"]}
        )
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"}
    yield manifest(
        "ClusterRoleBinding", "cluster-admins", roleRef=role, subjects=[{"kind": "Group", "name": "cluster-admins"}]
    )
    yield manifest("ConfigMap", "managed-namespaces", "openshift-monitoring")


@contextmanager
def in_force(api):
    """Yields the environment in which the customer's admin is logged in."""
    kubeconfig, objects = cluster.kubeconfig(ADMIN, "cluster-admins"), list(_objects())
    api.apply(*objects)
    customer, probe = Api(kubeconfig), manifest("NetworkPolicy", "probe", spec={"podSelector": {}})
    url = customer.url("NetworkPolicy", None, "openshift-monitoring")
    try:
        wait_for(
            lambda: "Red Hat" in customer.http.post(url, json=probe, params={"dryRun": "All"}).text, "the policies"
        )
        yield {"KUBECONFIG": str(kubeconfig)}
    finally:
        for item in objects:
            api.delete(item["kind"], item["metadata"]["name"], item["metadata"].get("namespace"))
