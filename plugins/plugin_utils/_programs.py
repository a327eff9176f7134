"""Gathers a program from module_utils with all that it imports, byte for byte the same on every controller."""

from __future__ import annotations

import ast
import base64
import hashlib
import importlib.metadata
import io
import re
import sys
import zipfile
from functools import cache
from pathlib import Path

from ..module_utils._core import pins
from ..module_utils._core.errors import InputError
from ..module_utils._core.objects import digest_of
from ..module_utils._kube.program_code import Code, Library
from ..module_utils._pod.loader import PACKAGE

_SOURCES = Path(__file__).parents[1] / "module_utils"
# Parts of the libraries that no program of ours uses.
_UNUSED = {"tests", "twisted", "django", "aiohttp", "bridge", "integrate"}
# Parsing only these statements takes a fraction of the time that whole files do.
_IMPORT = re.compile(rb"^ *(import .+|from [\w.]+ import (?:\([^)]*\)|.+))", re.M)


@cache
def _imports(path: Path) -> tuple[set[Path], set[str]]:
    """The files of ours, and the top-level packages of others, that a file imports."""
    ours, others = set(), set()
    for node in ast.parse(b"\n".join(_IMPORT.findall(path.read_bytes()))).body:
        if isinstance(node, ast.Import):
            others |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            others.add((node.module or "").partition(".")[0])
        elif isinstance(node, ast.ImportFrom):
            base = path.parents[node.level - 1].joinpath(*filter(None, (node.module or "").split(".")))
            candidates = [base, *(base / alias.name for alias in node.names)]
            ours |= {file for candidate in candidates if (file := candidate.with_suffix(".py")).is_file()}
    return ours, others


def _distribution(name: str) -> importlib.metadata.Distribution:
    wanted = pins.PROGRAM_LIBRARIES[name]
    try:
        distribution = importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        distribution = None
    if distribution is None or distribution.version != wanted:
        raise InputError(
            f"This release packs {name} {wanted} into its programs, and {sys.executable} has "
            f"{distribution.version if distribution else 'none'}. Run: {sys.executable} -m pip install {name}=={wanted}"
        )
    return distribution


def _library(name: str) -> Library:
    distribution, archive = _distribution(name), io.BytesIO()
    root = Path(str(distribution.locate_file(name)))
    # Stored, not deflated: different builds of zlib compress to different bytes.
    with zipfile.ZipFile(archive, "w") as zipped:
        for path in sorted(path.relative_to(root.parent).as_posix() for path in root.rglob("*.py")):
            if _UNUSED.isdisjoint(path.split("/")):
                entry = zipfile.ZipInfo(path)
                entry.create_system = 3
                zipped.writestr(entry, (root.parent / path).read_bytes())
    metadata, packed = distribution.metadata, archive.getvalue()
    texts = {file: distribution.read_text(f"licenses/{file}") or "" for file in metadata.get_all("License-File") or ()}
    encoded, digest = base64.b64encode(packed).decode(), hashlib.sha256(packed).hexdigest()
    return Library(name, distribution.version, metadata["License-Expression"], texts, encoded, digest)


@cache
def code_of(program: str) -> Code:
    """`program` is a dotted module under module_utils with a function `main(config)`."""
    pending = {_SOURCES / f"{name.replace('.', '/')}.py" for name in (program, "_pod.runtime")}
    sources: dict[Path, str] = {_SOURCES / "_pod/loader.py": "__main__.py"}
    imported: set[str] = set()
    while pending:
        path = pending.pop()
        sources[path] = ".".join([PACKAGE, *path.relative_to(_SOURCES).parts])
        ours, others = _imports(path)
        pending |= ours - sources.keys()
        imported |= others
    files = {"main": f"{program}\n", **{key: path.read_text(encoding="utf-8") for path, key in sources.items()}}
    libraries = [_library(name) for name in sorted(imported & pins.PROGRAM_LIBRARIES.keys())]
    return Code(files, libraries, digest_of([files, [library.sha256 for library in libraries]]))
