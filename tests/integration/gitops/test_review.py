"""What `--check --diff` tells a reviewer, for the roles whose parts this lab has. One story, in order."""

import json
import re
from collections import Counter

import pytest

from support import docs, everything, playbooks
from support.everything import ONE_NODE

ROLES = everything.running_roles()
pytestmark = [pytest.mark.lab("monitoring"), pytest.mark.slow]


def run(name, *arguments, **variables):
    return playbooks.play(name, ONE_NODE, *arguments, **{"blindspot_roles": ROLES, **variables})


def checked(*arguments, **variables):
    """The run, and its list of what changes."""
    result = run("install", "--check", "--diff", *arguments, **variables)
    return result, "".join(f"{line}\n" for line in unwrapped(result)).partition("\nWhat changes on ")[2]


def unwrapped(result):
    """The summary's lines. One that was too long goes on two columns further in."""
    lines = json.loads(re.search(r"Show the summary.*?=> (\{.*?\n\})", result.output, re.S)[1])["msg"]
    return re.sub(r"\n {6}(?=\S)", " ", "\n".join(lines)).splitlines()


def warnings(result):
    return {
        " ".join(text.split())
        for text in re.findall(r"^\[WARNING\]: (.*(?:\n(?![\[A-Z\n]|ok|chang|skip).*)*)", result.output, re.M)
    }


def summary(result):
    """Check mode and the real run may name the same changes in another order."""
    lines = re.findall(r"^    (.*)", "\n".join(unwrapped(result)).partition("\nWhat changes on ")[0], re.M)
    return [set(re.split(", |: ", line)) for line in lines if not re.search(r" and \d+ more$", line)]


@pytest.fixture(scope="module", autouse=True)
def uninstalled():
    yield
    run("uninstall")


def test_the_first_check_lists_what_the_run_then_does_with_the_same_warnings():
    check, changes = checked()
    assert [role for role in ROLES if f"\n  {role}\n" not in changes] == []
    headers = Counter(re.findall(r"^\+\+\+ after: (.*)", check.output, re.M))
    assert headers and [header for header, count in headers.items() if count > 1] == []
    if "hypershift_metrics" in ROLES:
        assert "not ours: edit Namespace clusters-beta\n" in changes
        assert "telemetry goes to http" in changes
    if "windows_logging" in ROLES:
        assert "data: the logs of win-a go to https://" in changes
    real = run("install")
    assert (summary(check), warnings(check)) == (summary(real), warnings(real))
    again, changes = checked()
    assert (again.changed, changes, "--- before" in again) == (0, "", False)


def manuals_example(role):
    command = docs.example("2-tasks/review-a-change.md", "Preview a change", "sh")
    return [f"-e{setting}" for setting in re.findall(rf"-e ({role}\S+)", command)]


def assert_as_in_the_manual(role, changes):
    shown = docs.example("2-tasks/review-a-change.md", "Preview a change", "text")
    assert re.search(rf"  {role}\n(?:    .*\n)+", shown)[0] in changes


@pytest.mark.lab("systemd")
def test_a_setting_shows_with_what_it_restarts_and_its_loss_gets_a_warning():
    role = {"blindspot_roles": "systemd_exporter"}
    assert_as_in_the_manual("systemd_exporter", checked(*manuals_example("systemd_exporter"), **role)[1])
    run("install", systemd_exporter_alerts=True, blindspot_wait=False, **role)
    assert "systemd_exporter_alerts is not given" in run("install", blindspot_wait=False, **role)


@pytest.mark.lab("windows", "logging")
def test_a_nodes_diff_shows_its_configuration():
    result, changes = checked(*manuals_example("windows_logging"), blindspot_roles="windows_logging")
    assert_as_in_the_manual("windows_logging", changes)
    assert re.search(r"^\+  channels .*Setup", result.output, re.M)


@pytest.mark.lab("windows")
def test_a_change_that_is_rolled_back_quotes_the_nodes_error_in_the_summary():
    settings = {"windows_monitoring_collectors": "cpu,iis", "blindspot_wait_timeout": 5}
    result = run("install", blindspot_roles="windows_monitoring", fails=True, **settings)
    assert re.search(r"win-a: .*unknown collector iis.*back on 0.31.8", "\n".join(unwrapped(result)))
    assert result.recap["win-a"]["failed"] == 1
