import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal import settings
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError


@pytest.mark.parametrize(("text", "seconds"), [("24h", 86400), (" 1D 12H", 129600), ("90m", 5400), ("5s", 5)])
def test_durations(text, seconds):
    assert settings.VARIABLES.readers["alert_duration"]("x", text) == seconds


@pytest.mark.parametrize("text", [24, "0h", "-1h", "1.5h", "soon", "366d", True])
def test_an_unclear_duration_is_refused(text):
    with pytest.raises(InputError, match="with its unit"):
        settings.VARIABLES.readers["alert_duration"]("x", text)


def test_hosts_cannot_be_updated_without_the_daemon():
    with pytest.raises(InputError, match="baremetal_hw_daemon is false"):
        settings.Settings.of({"update_hosts": True, "daemon": False})
