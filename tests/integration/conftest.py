import os

import pytest

from lab.api import Api


def pytest_collection_modifyitems(items):
    parts = os.environ.get("LAB_PARTS", "").split(",")
    for item in items:
        for mark in item.iter_markers("lab"):
            if not set(mark.args) <= set(parts):
                item.add_marker(pytest.mark.skip(reason=f"needs a lab with: {', '.join(mark.args)}"))


@pytest.fixture(scope="session")
def api():
    return Api()
