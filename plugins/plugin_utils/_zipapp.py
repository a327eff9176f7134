"""Packs a program from module_utils, with all that it imports, into a reproducible zipapp."""

from __future__ import annotations

import ast
import base64
import importlib.metadata
import io
import re
import sys
import zipfile
from functools import cache
from pathlib import Path

from ..module_utils._core import pins
from ..module_utils._core.errors import InputError

_SOURCES = Path(__file__).parents[1] / "module_utils"
_PACKAGE = "blindspot"
# Parts of the libraries that no program of ours uses.
_UNUSED = {"tests", "twisted", "django", "aiohttp", "bridge", "integrate"}
# Parsing only these statements takes a fraction of the time that whole files do.
_IMPORT = re.compile(rb"^ *(import .+|from [\w.]+ import (?:\([^)]*\)|.+))", re.M)
_MAIN = "from {0}._pod import runtime\nfrom {0}.{1} import main\n\nruntime.run(main)\n"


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


def _library(name: str) -> dict[str, bytes]:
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
    root = Path(str(distribution.locate_file(name)))
    files = (path.relative_to(root.parent) for path in root.rglob("*.py"))
    return {path.as_posix(): (root.parent / path).read_bytes() for path in files if not _UNUSED & set(path.parts)}


def build(program: str) -> bytes:
    """`program` is a dotted module under module_utils with a function `main(config)`."""
    pending = {_SOURCES / f"{name.replace('.', '/')}.py" for name in (program, "_pod.runtime")}
    files = {"__main__.py": _MAIN.format(_PACKAGE, program).encode()}
    done: set[Path] = set()
    libraries: set[str] = set()
    while pending:
        path = pending.pop()
        done.add(path)
        ours, others = _imports(path)
        pending |= ours - done
        libraries |= others & set(pins.PROGRAM_LIBRARIES)
        name = Path(_PACKAGE, path.relative_to(_SOURCES))
        files[name.as_posix()] = path.read_bytes()
        files.update({f"{folder.as_posix()}/__init__.py": b"" for folder in list(name.parents)[:-1]})
    for library in sorted(libraries):
        files.update(_library(library))
    archive = io.BytesIO()
    # Stored, not deflated: different builds of zlib compress to different bytes.
    with zipfile.ZipFile(archive, "w") as zipped:
        for name_in_zip, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name_in_zip)
            entry.create_system = 3
            zipped.writestr(entry, data)
    return archive.getvalue()


@cache
def encoded(program: str) -> str:
    return base64.b64encode(build(program)).decode()
