"""Custom resource definitions: the real ones where the reference files are at hand, else open schemas."""

import gzip

import yaml

from lab import toolchain
from lab.api import api_version, manifest, plural
from lab.world import wait_for

REFERENCE_DATA = toolchain.ROOT.parent / "shared" / "data"


def open_schema(kind, namespaced=True, version=None):
    group, name = (version or api_version(kind)).split("/")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": group,
        "scope": "Namespaced" if namespaced else "Cluster",
        "names": {"kind": kind, "plural": plural(kind)},
        "versions": [{"name": name, "served": True, "storage": True, "schema": schema, "subresources": {"status": {}}}],
    }
    return manifest("CustomResourceDefinition", f"{plural(kind)}.{group}", spec=spec)


def real_or_open(kind, reference):
    path = REFERENCE_DATA / reference
    if not path.exists():
        return open_schema(kind)
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    definition = yaml.load(text, yaml.CSafeLoader)
    definition.pop("status", None)
    return definition


def install(api, *definitions):
    api.apply(*definitions)
    for definition in definitions:
        spec = definition["spec"]
        served = next(version["name"] for version in spec["versions"] if version["served"])
        url = f"{api.server}/apis/{spec['group']}/{served}/{spec['names']['plural']}"
        wait_for(lambda url=url: api.call("GET", url), url)
