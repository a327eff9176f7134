"""One story, in order: a newcomer follows the walkthrough, and then the task pages that build on it."""

import re

import pytest

from lab import loki, monitoring, windows
from lab.world import wait_for
from support import docs
from support.playbooks import dump
from support.reader import Reader
from support.windows import by_node, home

pytestmark = pytest.mark.lab("windows", "loki")
PAGE, UNATTENDED = "1-start/walkthrough.md", "2-tasks/unattended.md"


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return Reader(tmp_path_factory.mktemp("reader"))


@pytest.fixture(scope="module", autouse=True)
def before(api):
    loki.move_in(api)
    yield dump()
    loki.move_out(api)


@pytest.fixture
def installed(reader):
    """The slow tests also run without the others."""
    if not (reader.folder / "inventory/windows_nodes.yml").exists():
        reader.save(PAGE, "1. Install the collection")
        reader.follow(PAGE, "2. Write the inventory")
        reader.follow(PAGE, "4. Install")


def test_the_inventory_lists_the_nodes_and_the_preview_changes_nothing(reader, before):
    reader.save(PAGE, "1. Install the collection")
    reader.follow(PAGE, "2. Write the inventory")
    changes = reader.follow(PAGE, "3. Preview the changes").output.partition("\nWhat changes on ")[2]
    assert "node: write the configuration" in changes and not re.search(r"\n\S", changes), "nothing follows the list"
    assert dump() == before


def test_the_installation_leads_to_a_graph_and_a_log_line(reader):
    lines = reader.follow(PAGE, "4. Install").output.splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 120, "\n".join(lines)
    graph, line = docs.example(PAGE, "5. See the graph"), docs.example(PAGE, "6. See the log line")
    wait_for(lambda: by_node(graph).keys() == windows.NODES.keys(), "a line for each node")
    assert wait_for(lambda: loki.records(line.strip(), "infrastructure"), "the log line")[-1]["hostname"] == "win-a"


def test_status_lists_them_and_a_series_has_each_roles_release(reader):
    reader.follow("2-tasks/status.md", "Ask the cluster")
    found = monitoring.query(docs.example("2-tasks/status.md", "As a series"))
    assert sorted(labels["role"] for labels, _ in found) == ["windows_logging", "windows_monitoring"]


def test_verify_has_no_warning_and_writes_its_page(reader):
    verdict = reader.follow("2-tasks/verify.md", "Run the check").output.splitlines()[-1]
    assert re.fullmatch(r"All data arrives\. Of \d+ checks, 0 failed and 0 warned\.", verdict)
    assert "win-b" in (reader.folder / "verify.html").read_text()


@pytest.mark.slow
def test_acceptance_finds_its_line(reader, installed):
    assert "a log line arrived" in reader.follow("2-tasks/verify.md", "Prove it with real events")


def test_reconcile_has_nothing_to_do(reader):
    (reader.folder / "ansible.cfg").unlink()  # from here on, the output is Ansible's own
    result = reader.follow(UNATTENDED, "Run it once by hand")
    assert (result.changed, result.recap.keys() >= windows.NODES.keys()) == (0, True)


@pytest.mark.slow
def test_the_playbook_for_awx_and_the_timers_command_start_a_stopped_service(reader, installed):
    reader.follow(UNATTENDED, "With a schedule in AWX")
    timers = re.search(r"ExecStart=/usr/bin/(.*)", docs.example(UNATTENDED, "With a timer on a bastion"))[1]
    for command in ("ansible-playbook reconcile.yml -i inventory", timers):
        assert windows.run("win-a", "net stop windows_exporter").returncode == 0
        assert "win-a: start the service" in reader.run(command)


def test_uninstall_leaves_nothing(reader, before):
    reader.follow("2-tasks/uninstall.md", "Remove everything")
    assert [node for node in windows.NODES if home(node, "").exists()] == []
    assert dump() == before


@pytest.mark.slow
def test_without_the_callback_the_installation_takes_at_most_120_lines(reader, installed):
    (reader.folder / "ansible.cfg").unlink(missing_ok=True)
    reader.follow("2-tasks/uninstall.md", "Remove everything")
    try:
        output = reader.run("ansible-playbook blindspot.openshift.install -i inventory").output
    finally:
        reader.follow("2-tasks/uninstall.md", "Remove everything")
    assert len(output.splitlines()) <= 120 and max(map(len, output.splitlines())) <= 160, output
    assert not re.search(r"^(TASK|PLAY) .*fail", output.partition("Show the summary")[2], re.I | re.M)
