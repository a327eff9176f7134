"""Stored formats are written out field by field, so that renaming an attribute cannot change one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


class Keys:
    """The key in a stored format for each attribute of a class, given as attribute="key"."""

    def __init__(self, **keys: str) -> None:
        self._keys = keys

    def dump(self, value: object) -> dict[str, Any]:
        return {key: getattr(value, attribute) for attribute, key in self._keys.items()}

    def load(self, data: Mapping[str, Any], complete: bool = False) -> dict[str, Any]:
        """The arguments for the class. Keys that a later release has added are skipped.

        Raises KeyError if the data must be `complete`, and is not.
        """
        return {attribute: data[key] for attribute, key in self._keys.items() if complete or key in data}
