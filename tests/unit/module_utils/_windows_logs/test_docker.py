from unittest.mock import MagicMock

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.docker import LogDriver
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.docker_daemon import PATH, with_fluentd

OURS = with_fluentd(None, "")
THEIR_FLUENTD = '{"log-driver": "fluentd", "log-opts": {"fluentd-address": "192.0.2.9:24224"}}'


def converge(text, running, wanted, restart):
    remote, program = MagicMock(), MagicMock()
    remote.run.return_value, program.path.return_value = running, "earlier"
    seen = MagicMock(texts={PATH: text, "earlier": '{"format": 1, "text": null}'})
    driver = LogDriver(remote, program, seen, wanted, "")
    driver.converge(restart, check_mode=False)
    return remote.service.called, "".join(driver.warnings)


@pytest.mark.parametrize(
    ("text", "running", "wanted", "is_due", "a_rerun_would_do"),
    [
        ("{}", "json-file", True, True, True),
        (OURS, "json-file", True, True, True),
        (OURS, "fluentd", True, False, False),
        (THEIR_FLUENTD, "fluentd", True, True, False),
        (OURS, "fluentd", False, True, False),
        (OURS, "json-file", False, False, False),
    ],
)
def test_docker_restarts_on_request_and_otherwise_gets_advice_that_works(
    text, running, wanted, is_due, a_rerun_would_do
):
    assert converge(text, running, wanted, restart=True) == (is_due, "")
    restarted, warning = converge(text, running, wanted, restart=False)
    assert (restarted, bool(warning), "run again" in warning) == (False, is_due, a_rerun_would_do)
