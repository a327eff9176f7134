"""A pod's volumes, as folders."""

import base64

from lab import pods, sandbox


class MissingError(Exception):
    """A ConfigMap or Secret that the pod needs is not there yet."""


def field(pod, path):
    value = pod
    for key in path.split("."):
        value = value[key]
    return value


def data_of(cache, kind, name, namespace, optional=False):
    item = cache.get(kind, name, namespace)
    if item is None and not optional:
        raise MissingError(f"{kind} {name}")
    encoded = (item or {}).get("data" if kind == "Secret" else "binaryData") or {}
    plain = (item or {}).get("data") or {} if kind == "ConfigMap" else {}
    return {
        **{key: base64.b64decode(text) for key, text in encoded.items()},
        **{key: text.encode() for key, text in plain.items()},
    }


def _files(cache, namespace, source):
    kind, spec = ("Secret", source["secret"]) if "secret" in source else ("ConfigMap", source["configMap"])
    data = data_of(cache, kind, spec.get("secretName") or spec["name"], namespace, spec.get("optional"))
    return {item["path"]: data[item["key"]] for item in spec["items"]} if "items" in spec else data


def sync(api, cache, pod):
    """Make or refresh each volume's folder, and return them by name."""
    namespace, folders = pod["metadata"]["namespace"], {}
    for volume in pod["spec"].get("volumes", []):
        folder = pods.folder_of(pod) / "volumes" / volume["name"]
        if "hostPath" in volume:
            folder = pods.host_root(pod["spec"]["nodeName"]) / volume["hostPath"]["path"].lstrip("/")
        if not folder.exists():
            folder.mkdir(parents=True)
        folders[volume["name"]] = folder
        sources = volume.get("projected", {}).get("sources", [volume])
        if any("serviceAccountToken" in source for source in sources):
            if not (folder / "token").exists():
                sandbox.write_account(
                    folder, api, pod["spec"]["serviceAccountName"], namespace, pod["metadata"]["name"]
                )
            continue
        for source in (source for source in sources if "secret" in source or "configMap" in source):
            for name, content in _files(cache, namespace, source).items():
                if not (folder / name).exists() or (folder / name).read_bytes() != content:
                    (folder / "..new").write_bytes(content)
                    (folder / "..new").replace(folder / name)
    return folders
