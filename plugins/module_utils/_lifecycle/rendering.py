"""The files that `render` writes for one role."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping

from .._core.objects import CONFIG_MAP, NAMESPACE, Object, Ref, annotations_of
from .._kube import compare, home, yaml_document
from .._kube.collector import SharedKeys
from .._kube.plan import BORROWED

KUSTOMIZATION = "kustomization.yaml"
ARGO_CD = "argocd"  # beside the roles' folders
SHARED, SECRETS = "_shared", "secrets.txt"  # no namespace can have these names
_HEADING = "# Written by blindspot.openshift.render. The next run overwrites changes made here.\n"
_OPTIONS, _WAVE = "argocd.argoproj.io/sync-options", "argocd.argoproj.io/sync-wave"
# A client-side apply copies the object into an annotation, which cannot hold a program.
_SERVER_SIDE = "ServerSideApply=true"
_NEVER_DELETED = "Prune=false,Delete=false"
_FIRST = ("Namespace", "ServiceAccount")  # Kubernetes deletes a token's Secret that comes before its account
_FOR_CONFIG_MAPS = """\
# These are only our keys. Add them to your own copy of this ConfigMap, or name that file in blindspot_render_merge.
# If the cluster has no such ConfigMap yet, create it with: oc create --filename THIS_FILE
"""
_FOR_OTHERS = """\
# These are only our keys, in an object that belongs to others. Never delete or prune this object.
# Add them with: oc apply --server-side --force-conflicts --field-manager blindspot-keys --filename THIS_FILE
"""


def path_of(ref: Ref) -> str:
    name = re.sub(r"[^\w.-]", "_", ref.name)  # Windows cannot check out a name with a colon
    return "/".join(filter(None, [ref.namespace, f"{ref.kind.name.lower()}.{name}.yaml"]))


def _text(item: Object, advice: str = "") -> str:
    return _HEADING + advice + yaml_document.dump(json.loads(json.dumps(item, sort_keys=True)), blocks=True)


def kustomization(resources: Iterable[str]) -> str:
    return _text(
        {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": sorted(resources)}
    )


def _for_argo_cd(item: Object) -> Object:
    is_borrowed = item["kind"] == NAMESPACE.name and BORROWED in annotations_of(item)
    notes = {_OPTIONS: f"{_SERVER_SIDE},{_NEVER_DELETED}" if is_borrowed else _SERVER_SIDE}
    return compare.with_metadata(item, "annotations", {**notes, _WAVE: "-1"} if item["kind"] in _FIRST else notes)


def released_namespace(name: str) -> Object:
    """Without our labels, and marked so that Argo CD keeps it after it has left the folder."""
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "annotations": {BORROWED: "true"}}}


def home_file() -> str:
    """The records' namespace. The playbooks keep records there too, so no sync may delete it."""
    notes = {_OPTIONS: f"{_SERVER_SIDE},{_NEVER_DELETED}", _WAVE: "-1"}
    return _text(compare.with_metadata(home.MANIFEST, "annotations", notes))


def stream(objects: Iterable[Object]) -> str:
    return "---\n".join(map(_text, objects))


def shared_path(ref: Ref) -> str:
    return f"{SHARED}/{path_of(ref).replace('/', '.')}"


def _shared(edits: Iterable[SharedKeys]) -> dict[str, str]:
    files, applicable = {}, []
    for keys in edits:
        if keys.part and keys.ref.kind == CONFIG_MAP:  # its settings are one text, which an apply would replace whole
            files[shared_path(keys.ref)] = _text(keys.part, _FOR_CONFIG_MAPS)
        elif keys.part:
            notes = {_OPTIONS: f"{_SERVER_SIDE},Validate=false,{_NEVER_DELETED}"}
            files[shared_path(keys.ref)] = _text(compare.with_metadata(keys.part, "annotations", notes), _FOR_OTHERS)
            applicable.append(shared_path(keys.ref).partition("/")[2])
    return {**files, f"{SHARED}/{KUSTOMIZATION}": kustomization(applicable)} if applicable else files


def files(objects: Iterable[Object], secrets: Mapping[Ref, list[str]], shared: Iterable[SharedKeys]) -> dict[str, str]:
    """By path in the role's folder. Its kustomization leaves out the shared objects, so no prune can reach them."""
    own = {path_of(Ref.of(item)): _text(_for_argo_cd(item)) for item in objects}
    found = {**own, KUSTOMIZATION: kustomization(own)} if own else {}
    if secrets:
        advice = "# Provide these Secrets, or have the role's playbook make them with blindspot_objects=external.\n"
        lines = (f"{ref.namespace}/{ref.name}: {', '.join(keys)}\n" for ref, keys in sorted(secrets.items()))
        found[SECRETS] = _HEADING + advice + "".join(lines)
    return {**found, **_shared(shared)}
