"""The one scan of a host's variables: for names that are mistyped, and so would silently do nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..module_utils._core import common, inputs
from ..module_utils._core.errors import InputError
from ..module_utils._core.options import Table
from ..module_utils._core.roles import ROLES
from ._tables import variables_of

_ACCEPT_PREFIX = "baremetal_hw_accept_"  # a playbook's variables, which that playbook checks


def _unknown(table: Table, variables: Iterable[str]) -> dict[str, str]:
    """The rest of each name that has the table's prefix but is not in it."""
    names = (name for name in variables if name.lower().startswith(table.prefix))
    known = {table.prefix + key for key in table.options}
    return {name: name[len(table.prefix) :] for name in names if name not in known}


def _refusal(table: Table, name: str) -> str:
    return f"{name} is not a known setting. {inputs.suggestion(name, (table.prefix + key for key in table.options))}"


def strangers(table: Table, variables: Iterable[str]) -> list[str]:
    """The refusals for a prefix that only this collection uses."""
    return [_refusal(table, name) for name in _unknown(table, variables)]


def require_variables(name: str, listed: Iterable[str]) -> None:
    """For a variable that lists others, or `all`."""
    for word in listed:
        tables = [common.VARIABLES, *map(variables_of, ROLES)]
        if word not in (known := ["all", *(table.prefix + key for table in tables for key in table.options)]):
            whole = [one for one in known if one.endswith(f"_{word}")] or known
            hint = inputs.suggestion(word, whole) if inputs.is_near_miss(word, whole) or whole != known else ""
            raise InputError(f"{name} holds {word:.100}, which is no variable's whole name. {hint}".strip())


def check(role: str, variables: Collection[str], warnings: list[str]) -> list[str]:
    """The refusals. Other collections use a role's prefix too, so a name that is far from ours only adds a warning."""
    table = variables_of(role)
    unknown = _unknown(table, (name for name in variables if not name.startswith(_ACCEPT_PREFIX)))
    near = [name for name, key in unknown.items() if inputs.is_near_miss(key, table.options)]
    if ignored := sorted(unknown.keys() - set(near)):
        warnings.append(
            f"The role blindspot.openshift.{role} has no such variable, and ignores it: {', '.join(ignored)}."
        )
    return [*strangers(common.VARIABLES, variables), *(_refusal(table, name) for name in near)]
