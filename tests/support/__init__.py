"""What unit tests, integration tests and benchmarks share."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
REFERENCE_DATA = ROOT.parent / "shared" / "data"


def reference(name):
    """The path of another project's real file. Skips the test where those files are absent."""
    if not REFERENCE_DATA.is_dir():
        pytest.skip("needs the reference files in ../shared/data")
    return REFERENCE_DATA / name
