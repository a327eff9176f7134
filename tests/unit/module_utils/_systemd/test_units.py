import re

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd import units


def matches(listed, unit):
    names = units.with_defaults(units.read("units", listed))
    return bool(re.fullmatch(units.regex(units.patterns(names)), unit))


@pytest.mark.parametrize(
    ("listed", "unit", "expected"),
    [
        ("kubelet", "kubelet.service", True),
        ("kubelet", "kubelet-cleanup.service", False),
        ("kubelet", "kubeletXservice", False),
        ("kubelet", "kubelet.socket", False),
        ("\ufeff Kubelet.Service\r\n", "kubelet.service", True),
        ("crio, networkmanager", "NetworkManager.service", True),
        ("Defaults", "dbus-broker.service", True),
        ("getty", "getty@tty1.service", True),
        ("getty", "serial-getty@ttyS0.service", False),
        ("getty@.service", "getty@tty1.service", True),
        ("getty@tty2", "getty@tty1.service", False),
        ("dbus-org.freedesktop.login1", "dbus-org.freedesktop.login1.service", True),
        ("backup.timer.service", "backup.timer.service", True),
        (r"var-lib\x2detcd.mount", r"var-lib\x2detcd.mount", True),
    ],
)
def test_matching(listed, unit, expected):
    assert matches(listed, unit) == expected


@pytest.mark.parametrize(
    "listed", ["kube*", "a|b", "a b", "$(X)", "@x", ".service", "x" * 250, [], ",", [True], list(range(501))]
)
def test_what_is_no_list_of_units_is_refused(listed):
    with pytest.raises(InputError, match=r"^units "):
        units.read("units", listed)
