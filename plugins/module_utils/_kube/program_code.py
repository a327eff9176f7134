"""A program as a pod gets it: our own source as plain text, and each library apart."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Callable, NamedTuple

from .._core.objects import KEY_PREFIX, Object
from .manifests import manifest

SOURCE = KEY_PREFIX + "source"  # an annotation of the ConfigMaps with code, whose text a diff leaves out


class Library(NamedTuple):
    name: str
    version: str
    licence: str  # an SPDX expression
    licence_texts: Mapping[str, str]  # by file name
    archive: str  # a zip file, in Base64
    sha256: str  # of that file

    def config_map(self, name: str, namespace: str) -> Object:
        about = {"library": self.name, "version": self.version, "licence": self.licence, "sha256": self.sha256}
        return manifest(
            "v1",
            "ConfigMap",
            name,
            namespace,
            annotations={SOURCE: "library", **{KEY_PREFIX + key: value for key, value in about.items()}},
            data={f"{self.name}.{file}": text for file, text in self.licence_texts.items()},
            binaryData={f"{self.name}.zip": self.archive},
        )


class Code(NamedTuple):
    files: Mapping[str, str]
    libraries: Sequence[Library]
    digest: str  # of both


Programs = Callable[[str], Code]  # by the name of the module that has `main`
