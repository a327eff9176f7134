"""A cluster in memory that can only be read, for testing decisions without the lab."""

import copy
from types import SimpleNamespace

from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import CONFIG_MAP, Ref, labels_of
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import ApiError, Resource
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.program_code import Code
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.reader import Facts
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.by_playbook import ByPlaybook
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.edits import AfterSecret
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.feature import Context

VERSION = manifest("config.openshift.io/v1", "ClusterVersion", "version", spec={"clusterID": "id"})
TOOLS = manifest(
    "image.openshift.io/v1",
    "ImageStream",
    "tools",
    "openshift",
    spec={"tags": [{"name": "latest", "from": {"name": "tools"}}]},
)


def no_code(name):
    return Code({"main": name}, (), name)


class MemoryCluster:
    transport = SimpleNamespace(server="https://api.example.test:6443")

    def __init__(self, *objects, refused=(), unserved=("PrometheusAgent",)):
        """`refused` and `unserved` are names of kinds."""
        self.objects = {Ref.of(item): item for item in (VERSION, TOOLS, *objects)}
        self.refused, self.unserved = refused, unserved

    def resource(self, kind):
        return None if kind.name in self.unserved else Resource(kind, "v1", kind.name.lower() + "s", True, ())

    require = resource

    def api_versions(self):
        return {"": ["v1"]}

    def resources(self, api_version, patient=True):
        return [Resource(CONFIG_MAP, "v1", "configmaps", True, ("list", "delete"))]

    def _readable(self, kind):
        if kind.name in self.refused:
            raise ApiError(403, f"cannot read {kind}")
        return {ref: copy.deepcopy(item) for ref, item in self.objects.items() if ref.kind == kind}

    def get(self, ref):
        return self._readable(ref.kind).get(ref)

    def items(self, kind, namespace="", selector="", metadata_only=False, name="", from_cache=False):
        labels = dict(pair.split("=") for pair in selector.split(",") if pair)
        return [
            item
            for ref, item in self._readable(kind).items()
            if namespace in ("", ref.namespace) and name in ("", ref.name) and labels.items() <= labels_of(item).items()
        ]

    def has_any(self, kind, selector=""):
        return bool(self.items(kind, "", selector))

    def request(self, method, path, doing, body):
        assert path.endswith("/selfsubjectaccessreviews"), f"a decision must not {doing}"
        resource = body["spec"]["resourceAttributes"]["resource"]
        denied = [name.lower() + "s" for name in self.refused]
        return {"status": {"allowed": not denied or resource not in ("*", *denied)}}


def context(*objects, operation="install", recorded=None, required=True, cluster=None, **given):
    run = Run(operation, "1.0.0", required=required)
    facts = Facts(cluster or MemoryCluster(*objects))
    return Context(run, ByPlaybook(), facts, given, {}, recorded or {}, "1.0.0" if recorded else "", no_code)


def edited(edits, *objects, undo=None):
    """The objects, and the record's notes, after those of `edits` that change one shared object."""
    items, undo = {Ref.of(item): copy.deepcopy(item) for item in objects}, dict(undo or {})
    inner = (edit.edit if isinstance(edit, AfterSecret) else edit for edit in edits)
    for edit in (edit for edit in inner if hasattr(edit, "change")):
        items[edit.ref], undo[edit.undo_key] = edit.change(items.get(edit.ref), undo.get(edit.undo_key))
    return list(filter(None, items.values())), {key: value for key, value in undo.items() if value is not None}
