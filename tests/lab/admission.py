"""Makes an API server refuse what OpenShift's refuses."""

import ipaddress
import json

from lab import sccs
from lab.api import manifest
from lab.world import wait_for

PRIVILEGED = {f"pod-security.kubernetes.io/{mode}": "privileged" for mode in ("enforce", "audit", "warn")}
_PRIVILEGED_NAMESPACES = [*sccs.RUN_LEVEL_NAMESPACES, "openshift-monitoring"]
# The last numbers of the addresses that pods really get: those of control planes, of the guest, and all others.
_POD_ADDRESSES = ((32, 99), (110, 129), (150, 249))
_LINK_LOCAL, _MACHINE_CONFIG_PORTS = "169.254.0.0/16", [22623, 22624]


def flags(folder):
    security = {
        "apiVersion": "pod-security.admission.config.k8s.io/v1",
        "kind": "PodSecurityConfiguration",
        "defaults": {"enforce": "restricted"},
    }
    plugins = [{"name": "PodSecurity", "configuration": security}]
    file = folder / "admission.json"
    file.write_text(
        json.dumps({"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AdmissionConfiguration", "plugins": plugins})
    )
    return [
        f"--admission-control-config-file={file}",
        "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
        "--feature-gates=MutatingAdmissionPolicy=true",
        "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
    ]


def _restricted_endpoints(networks):
    """An address inside the cluster's networks would get around NetworkPolicies, so it takes a right of its own."""
    ranges = [[ipaddress.ip_address(f"192.0.2.{number}") for number in pair] for pair in _POD_ADDRESSES]
    restricted = [
        *networks,
        _LINK_LOCAL,
        *(str(one) for pair in ranges for one in ipaddress.summarize_address_range(*pair)),
    ]
    addresses = "(s.?addresses.orValue([]) + s.?notReadyAddresses.orValue([]))"
    is_harmless = (
        f"object.?subsets.orValue([]).all(s, {addresses}.all(a, !{restricted}.exists(n, cidr(n).containsIP(a.ip)))"
        f" && s.?ports.orValue([]).all(p, !(p.port in {_MACHINE_CONFIG_PORTS})))"
    )
    is_unchanged = "oldObject != null && oldObject.?subsets.orValue([]) == object.?subsets.orValue([])"
    is_entitled = (
        "authorizer.group('').resource('endpoints').subresource('restricted')"
        ".namespace(request.namespace).name(object.metadata.name).check('create').allowed()"
    )
    verdict = {
        "expression": f"{is_entitled} || {is_unchanged} || {is_harmless}",
        "message": "endpoint address or port is not allowed",
        "reason": "Forbidden",
    }
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["endpoints"], "operations": ["CREATE", "UPDATE"]}
    spec = {"matchConstraints": {"resourceRules": [rule]}, "validations": [verdict]}
    return manifest("ValidatingAdmissionPolicy", "restricted-endpoints", spec=spec)


def _binding(policy):
    name = policy["metadata"]["name"]
    actions = {"validationActions": ["Deny"]} if policy["kind"].startswith("Validating") else {}
    return manifest(f"{policy['kind']}Binding", name, spec={"policyName": name, **actions})


def _is_in_force(api):
    def answer(**spec):
        pod = manifest("Pod", "probe", spec={"containers": [{"name": "probe", "image": "probe"}], **spec})
        return api.http.post(api.url("Pod", None, "openshift-monitoring"), json=pod, params={"dryRun": "All"})

    return "RuntimeDefault" in answer().text and "security context constraint" in answer(hostPID=True).text


def install(api, networks):
    """`networks` are those of pods and Services, as the cluster's configuration names them."""
    policies = [_restricted_endpoints(networks), *sccs.policies()]
    api.apply(*policies, *map(_binding, policies))
    # As another manager, so that the labels stay when a part of the lab applies the namespace.
    api.apply(*(manifest("Namespace", name, labels=PRIVILEGED) for name in _PRIVILEGED_NAMESPACES), manager="payload")
    api.apply(manifest("ServiceAccount", "default", "openshift-monitoring"))
    wait_for(lambda: _is_in_force(api), "the admission policies")
