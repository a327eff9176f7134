from pathlib import Path

import pytest

from support.ruby import ruby

NEEDED = [f"blindspot_{name}" for name in ("tail", "watch", "relay", "bookmarks", "joiner")]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs Ruby that has the words of scenario.rb. Its value is `it`."""

    def scenario(code, paths=("logs/*.log", "logs/*.log.*"), excluded=(), **more):
        own = {"paths": paths, "excluded": excluded, "encoding": "UTF-8", "format": "Plain"}
        start = f"load '{Path(__file__).with_name('scenario.rb')}'; extend Scenario; prepare(given)"
        given = {**own, "folder": str(tmp_path_factory.mktemp("tail")), **more}
        return ruby(f"{start}\nresult(begin\n{code}\nend)", given, NEEDED)

    return scenario
