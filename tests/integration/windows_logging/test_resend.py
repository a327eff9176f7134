"""One story, in order: a store refuses some records, is mended, and gets them after all."""

import pytest

from lab import windows
from lab.world import HOST, wait_for
from support import playbooks
from support.forwarding import output, spec_with
from support.log_node import fresh
from support.receiver import receiver
from support.windows import home

pytestmark = [pytest.mark.lab("windows"), pytest.mark.slow]
SECRET = {"type": "drop", "drop": [{"test": [{"field": ".message", "matches": "secret"}]}]}
LOG = "var/log/pods/shop_resend_uid-1/app/0.log"


def play(name, *arguments, **variables):
    return playbooks.play(name, "--limit=win-a", *arguments, blindspot_roles="windows_logging", **variables)


def install(hook, *filters):
    spec = spec_with(output("http", url=f"{hook.url}/logs"), filters=filters)
    play("install", windows_logging_forwarder=spec, windows_logging_pod_metadata=False, windows_logging_metrics=False)


def aside():
    file = home("win-a", "windows_logging") / "state/rejected.jsonl"
    return file.read_text() if file.exists() else ""


@pytest.fixture(scope="module")
def hook():
    with receiver(HOST) as server:
        server.status_for = lambda body: 400 if b"odd" in body else 200
        install(server)
        yield server
        play("uninstall", windows_logging_discard_undelivered=True)
    (windows.drive("win-a") / LOG).unlink()


def test_it_fails_while_the_store_still_refuses_them_and_loses_none(hook):
    windows.append("win-a", LOG, fresh("odd one", "odd secret", "plain"))
    wait_for(lambda: aside().count("\n") == 2, "the records to be set aside")
    assert "have not all arrived" in play("windows_logging_resend", blindspot_wait_timeout=10, fails=True)
    windows.append("win-a", LOG, fresh("plain"))
    wait_for(lambda: aside().count("\n") == 2, "the records to be set aside again")


def test_check_mode_sends_nothing(hook):
    before = aside()
    assert "would send" in play("windows_logging_resend", "--check")
    assert aside() == before


def test_they_pass_the_filters_in_force(hook):
    hook.status_for = lambda body: 200
    install(hook, SECRET)
    assert "records sent again: 1; dropped by a filter: 1" in play("windows_logging_resend")
    assert (sorted(hook.messages("/logs")), aside()) == (["odd one", "plain", "plain"], "")


def test_a_rerun_changes_nothing(hook):
    assert play("windows_logging_resend").changed == 0
