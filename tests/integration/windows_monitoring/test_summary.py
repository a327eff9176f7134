import os
from pathlib import Path

import pytest

from support import playbooks


@pytest.mark.lab("windows")
def test_an_unreachable_node_is_in_the_summary_even_as_the_only_host():
    down = Path(os.environ["LAB_DIR"], "win-a/winrm-down")
    down.touch()
    try:
        result = playbooks.play("windows_monitoring", "--limit=win-a", "--check", fails=True)
    finally:
        down.unlink()
    assert "win-a is unreachable: " in result.output.partition("Show the summary")[2]
    assert (result.code, result.recap["win-a"]["unreachable"]) == (4, 1)
