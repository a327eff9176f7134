"""What `install` does about a recorded setting that is not given again."""

from __future__ import annotations

from collections.abc import Mapping

from .._core.errors import InputError
from .._core.run import Run
from .review import Change


def check(found: Mapping[Change, str], run: Run) -> list[str]:
    """Refuses the resets that would do harm, and returns a warning for each of the others."""
    resets = {change: where for change, where in found.items() if change.is_reset}
    if refused := [change for change in resets if change.is_guarded and not run.may_reset(change.variable)]:
        listed = "; ".join(f"{one.variable} from {one.old} to {one.new}{resets[one]}" for one in refused)
        variables = ",".join(dict.fromkeys([*run.reset, *(one.variable for one in refused)]))
        raise InputError(
            f"Nothing was changed, because this run would reset recorded settings that it was not given: {listed}. "
            f"Give them again, best in the inventory. Or allow the reset with -e blindspot_reset={variables}"
        )
    return [
        f"{one.variable} is not given, so this run changes it from {one.old} to {one.new}{where}. "
        "To keep it, give it in every run."
        for one, where in resets.items()
        if not one.is_guarded
    ]
