"""What unit tests, integration tests and benchmarks share."""

import contextlib
from pathlib import Path

import pytest

from lab.world import wait_for

ROOT = Path(__file__).resolve().parents[2]
REFERENCE_DATA = ROOT.parent / "shared" / "data"


def reference(name):
    """The path of another project's real file. Skips the test where those files are absent."""
    if not REFERENCE_DATA.is_dir():
        pytest.skip("needs the reference files in ../shared/data")
    return REFERENCE_DATA / name


def eventually(read, expected, timeout=60):
    """For what Prometheus shows: one late scrape hides a target's series until the next."""
    with contextlib.suppress(TimeoutError):
        wait_for(lambda: read() == expected, "the expected value", timeout, 0.5)
        return
    found = read()
    if isinstance(found, dict) and found != expected:  # only what differs
        keys = [key for key in {**found, **expected} if found.get(key) != expected.get(key)]
        found, expected = ({key: side.get(key) for key in keys} for side in (found, expected))
    if isinstance(found, set):
        found, expected = found - expected, expected - found
    assert found == expected, f"{found} is not {expected}"
