import os
from pathlib import Path

import pytest

from lab.api import Api


def pytest_collection_modifyitems(items):
    parts = os.environ.get("LAB_PARTS", "").split(",")
    for item in items:
        for mark in item.iter_markers("lab"):
            if not set(mark.args) <= set(parts):
                item.add_marker(pytest.mark.skip(reason=f"needs a lab with: {', '.join(mark.args)}"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """The lab's logs go with it, so a failure shows the last thread that has died in each stand-in."""
    report = yield
    if report.failed and "LAB_DIR" in os.environ:
        for log in sorted(Path(os.environ["LAB_DIR"], "logs").glob("*.log")):
            _, died, rest = log.read_text(errors="replace").rpartition("Exception in thread")
            if died:
                report.sections.append((log.name, died + rest[:2000]))
    return report


@pytest.fixture(scope="session")
def api():
    return Api()
