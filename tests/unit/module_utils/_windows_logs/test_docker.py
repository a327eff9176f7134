from unittest.mock import MagicMock

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.docker import LogDriver
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.docker_daemon import PATH, with_fluentd

OURS = with_fluentd(None, "")
FOR_OLD_DOCKER = with_fluentd(None, "19.3.5")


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
        (FOR_OLD_DOCKER, "fluentd", True, True, False),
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
