"""ValidatingAdmissionPolicies, which refuse what RBAC cannot tell apart. OpenShift has them from 4.17."""

from __future__ import annotations

from typing import NamedTuple

from .._core.objects import Kind, Object
from .manifests import manifest
from .reader import Reader

_KIND = Kind("admissionregistration.k8s.io", "ValidatingAdmissionPolicy")
_VERSION = f"{_KIND.group}/v1"


class Policy(NamedTuple):
    name: str
    namespace: str
    resource: str  # of the core group
    operations: tuple[str, ...]
    applies: str  # this and the next are CEL
    demands: str
    message: str

    def objects(self, facts: Reader) -> list[Object]:
        resource = facts.cluster.resource(_KIND)
        if not resource or resource.api_version != _VERSION:
            return []
        rule = {
            "apiGroups": [""],
            "apiVersions": ["v1"],
            "operations": [*self.operations],
            "resources": [self.resource],
        }
        # With what the server would fill in, or another manager's apply of the same text would conflict.
        constraints = {
            "matchPolicy": "Equivalent",
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self.namespace}},
            "objectSelector": {},
            "resourceRules": [{**rule, "scope": "*"}],
        }
        spec = {
            "failurePolicy": "Fail",
            "matchConstraints": constraints,
            "matchConditions": [{"name": "ours", "expression": self.applies}],
            "validations": [{"expression": self.demands, "message": self.message, "reason": "Forbidden"}],
        }
        binding = {"policyName": self.name, "validationActions": ["Deny"]}
        return [
            manifest(_VERSION, _KIND.name, self.name, spec=spec),
            manifest(_VERSION, f"{_KIND.name}Binding", self.name, spec=binding),
        ]
