"""Real fluentd, as this tree configures it, goes on from the positions and buffers that each release left."""

import re
import shutil

import pytest

from support import stored
from support.log_node import LogNode


@pytest.mark.parametrize("release", stored.RELEASES, ids=lambda folder: folder.name)
def test_the_buffer_is_delivered_and_reading_resumes(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # on Linux, C:/ is a folder here
    shutil.copytree(release / "node/windows_logging/state", tmp_path / "state")
    with LogNode(tmp_path, hostname="win-a", log_root="C:/var/log") as node:
        log = node.append(f"C:/{stored.POD_LOG}", (release / "pod.log").read_text() + stored.pod_line("new"))
        for positions in tmp_path.glob("state/*/positions/*.pos"):  # a copy of a file has another inode
            line = rf"(?m)^(.*{re.escape(stored.POD_LOG)}\t\w+\t)\w+"
            positions.write_text(re.sub(line, rf"\g<1>{log.stat().st_ino:016x}", positions.read_text()))
        node.start()
        node.wait(lambda: "new" in node.messages(kubernetes__pod_name="web"), "the new line")
        assert sorted(node.messages(2, kubernetes__pod_name="web")) == ["buffered", "new"]
