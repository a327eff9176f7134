"""The failures that users see. Each names the object, the cause and the fix."""

from __future__ import annotations

import sys


class BlindspotError(Exception):
    """Shown as it stands, without a traceback. Never put a secret into one."""


class InputError(BlindspotError):
    """A variable, an option or a file is wrong."""


class ClusterError(BlindspotError):
    """The cluster is out of reach, refuses, or is in a state that we must not touch."""


class NodeError(BlindspotError):
    """A Windows node refuses, or its service does not work."""


class MissingLibraryError(BlindspotError):
    def __init__(self, cause: ImportError, *packages: str) -> None:
        super().__init__(
            f"The Python interpreter {sys.executable} cannot import what this needs ({cause}). "
            f"Run: {sys.executable} -m pip install {' '.join(packages)}"
        )
