"""Starts a program from its ConfigMaps, whose keys cannot have folders. Its file there is __main__.py.

Each of our modules is a file with its dotted name, and each library is a zip file.
"""

from __future__ import annotations

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path

PACKAGE = "blindspot"
_FOLDER = Path(__file__).parent


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != PACKAGE:
            return None
        if (file := _FOLDER / f"{name}.py").exists():
            return importlib.util.spec_from_file_location(name, file)
        return ModuleSpec(name, None, is_package=True) if any(_FOLDER.glob(f"{name}.*")) else None


def install() -> None:
    sys.meta_path.insert(0, _Finder())
    sys.path += map(str, _FOLDER.glob("*.zip"))


if __name__ == "__main__":
    install()
    program = importlib.import_module(f"{PACKAGE}.{(_FOLDER / 'main').read_text().strip()}")
    importlib.import_module(f"{PACKAGE}._pod.runtime").run(program.main)
