import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.state import Service
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.extra_flags import applied
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.settings import VARIABLES

PROGRAM = r'"C:\Program Files\windows_exporter\windows_exporter.exe"'
BY_HAND = Service("windows_exporter", f"{PROGRAM} --a=1 --b=2", "auto", True, [], True, {})


def test_a_flag_replaces_its_namesake_stays_put_and_leaves_again():
    flags = ["--b=x y", "--c"]
    changed = applied(BY_HAND, flags)
    assert changed.command == f'{PROGRAM} --a=1 "--b=x y" --c'
    assert applied(changed, flags) == changed
    assert applied(changed, []).command == f"{PROGRAM} --a=1"
    assert applied(BY_HAND, []) == BY_HAND


@pytest.mark.parametrize("typed", ["--a=x,y --b", "--a x,y, --b", ["--a='x,y'", " --b\r\n"], '--a="x,y"\n--b'])
def test_flags_as_people_type_them(typed):
    assert VARIABLES.options["flags"].read("flags", typed) == ["--a=x,y", "--b"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("w3wp", "which is no flag"),
        ("--web.listen-address=:1", "which the role sets itself"),
        ("--a=%PATH%", "which Windows would alter"),
        ("--a=1 --a=2", "twice"),
    ],
)
def test_a_flag_that_cannot_work_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        VARIABLES.options["flags"].read("flags", typed)
