"""Admission policies that judge and complete pods as OpenShift's SecurityContextConstraints do.

The SCCs that our pods meet are here. A pod that needs another one is refused.
"""

from lab.api import manifest

RUN_LEVEL_NAMESPACES = ["default", "kube-system", "kube-public"]  # no SCC applies in these
FIRST_UID, UIDS = 1000650000, 10000  # every namespace of the lab has this range
_POD = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}
_OUTSIDE = {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": RUN_LEVEL_NAMESPACES}
_MATCH = {"resourceRules": [_POD], "namespaceSelector": {"matchExpressions": [_OUTSIDE]}}
_REQUIRED = "object.metadata.?annotations[?'openshift.io/required-scc'].orValue('')"
_CONTAINERS = "(object.spec.containers + object.spec.?initContainers.orValue([]))"
_VOLUMES = ("configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "persistentVolumeClaim", "projected", "secret")


def _each_container(field, absent, condition):
    return f"{_CONTAINERS}.map(c, c.?securityContext.?{field}.orValue({absent})).all(v, {condition})"


def _everywhere(field, absent, condition):
    """For a field that both the pod and its containers have."""
    pod = f"[object.spec.?securityContext.?{field}.orValue({absent})].all(v, {condition})"
    return f"{pod} && {_each_container(field, absent, condition)}"


_CONFINED = [
    *(f"!object.spec.?{name}.orValue(false)" for name in ("hostNetwork", "hostPID", "hostIPC")),
    f"{_CONTAINERS}.all(c, c.?ports.orValue([]).all(p, p.?hostPort.orValue(0) == 0))",
    f"object.spec.?volumes.orValue([]).all(v, {' || '.join(f'has(v.{kind})' for kind in _VOLUMES)})",
    _each_container("privileged", "false", "!v"),
    _each_container("allowPrivilegeEscalation", "false", "!v"),
    _each_container("capabilities.?add", "[]", "v.all(name, name == 'NET_BIND_SERVICE')"),
    _everywhere("seLinuxOptions.?type", "''", "v == ''"),
]
_DEFAULT_SECCOMP = _everywhere("seccompProfile.?type", "'RuntimeDefault'", "v == 'RuntimeDefault'")
DEMANDS = {
    "restricted-v2": [
        *_CONFINED,
        _DEFAULT_SECCOMP,
        _everywhere("runAsUser", FIRST_UID, f"v >= {FIRST_UID} && v < {FIRST_UID + UIDS}"),
    ],
    "nonroot-v2": [
        *_CONFINED,
        _DEFAULT_SECCOMP,
        _everywhere("runAsUser", 1, "v != 0"),
        _everywhere("runAsNonRoot", "true", "v"),
    ],
    "node-exporter": [
        "!object.spec.?hostIPC.orValue(false)",
        _each_container("capabilities.?add", "[]", "size(v) == 0"),
        _DEFAULT_SECCOMP,
    ],
    "privileged": ["true"],
}
# What restricted-v2 fills in, before PodSecurity looks at the pod.
_DEFAULTS = {
    "securityContext": "Object.spec.containers.securityContext{}",
    "securityContext.allowPrivilegeEscalation": "false",
    "securityContext.runAsNonRoot": "true",
    "securityContext.seccompProfile": "{'type': 'RuntimeDefault'}",
    "securityContext.capabilities": "{'drop': ['ALL']}",
}


def _fits(scc):
    return " && ".join([f"{_REQUIRED} in ['', '{scc}']", *DEMANDS[scc]])


def _may_use(who, scc):
    resource = "group('security.openshift.io').resource('securitycontextconstraints')"
    return f"{who}.{resource}.namespace(request.namespace).name('{scc}').check('use').allowed()"


def _requester_may_use(scc):
    """The lab's own users stand for controllers, which may use no SCC."""
    return f"!request.userInfo.username.matches('^(.+-)?lab$') && {_may_use('authorizer', scc)}"


def _admits(scc):
    if scc == "restricted-v2":  # everybody may use it
        return _fits(scc)
    account = "authorizer.serviceAccount(request.namespace, object.spec.serviceAccountName)"
    return f"{_fits(scc)} && ({_may_use(account, scc)} || {_requester_may_use(scc)})"


def _filling_in(containers, path, value):
    patch = (
        f"JSONPatch{{op: 'add', path: '/spec/{containers}/' + string(i) + '/{path.replace('.', '/')}', value: {value}}}"
    )
    expression = f"object.spec.?{containers}.orValue([]).transformList(i, c, !has(c.{path}), {patch})"
    return {"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}


def policies():
    variables = [{"name": scc.replace("-", "_"), "expression": _admits(scc)} for scc in DEMANDS]
    verdict = {
        "expression": " || ".join(f"variables.{variable['name']}" for variable in variables),
        "message": "unable to validate against any security context constraint",
        "reason": "Forbidden",
    }
    # anyuid has priority where the requester may use it, as an admin may, and it fills in none of these.
    chosen = f"{_fits('restricted-v2')} && ({_REQUIRED} != '' || !({_requester_may_use('anyuid')}))"
    defaults = {
        "matchConstraints": _MATCH,
        "matchConditions": [{"name": "restricted-v2", "expression": chosen}],
        "reinvocationPolicy": "Never",
        "mutations": [
            _filling_in(containers, path, value)
            for containers in ("containers", "initContainers")
            for path, value in _DEFAULTS.items()
        ],
    }
    checks = {"matchConstraints": _MATCH, "variables": variables, "validations": [verdict]}
    return [
        manifest("MutatingAdmissionPolicy", "sccs", spec=defaults),
        manifest("ValidatingAdmissionPolicy", "sccs", spec=checks),
    ]
