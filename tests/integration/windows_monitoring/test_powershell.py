import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from lab import windows
from lab.windows import wine
from lab.world import wait_for
from support import ROOT


@pytest.mark.lab("windows")
def test_our_powershell_has_no_syntax_that_windows_powershell_lacks():
    folder = windows.drive("win-a") / "lab/scripts"
    folder.mkdir()
    for script in [*ROOT.glob("plugins/modules/*.ps1"), wine.NATIVE / "check_ps51.ps1"]:
        shutil.copy(script, folder)
    (folder / "too_new.ps1").write_text("$a = $b ?? 1")
    findings = windows.run("win-a", r"pwsh -NoProfile -File C:\lab\scripts\check_ps51.ps1 C:\lab\scripts\*.ps1").stdout
    assert findings.splitlines() == [r"C:\lab\scripts\too_new.ps1:1: null-coalescing operator (??)"]


@pytest.mark.lab("windows")
@pytest.mark.slow
def test_a_file_that_cannot_be_opened_for_a_moment_is_still_read():
    """Another process keeps the file to itself, apart from a short gap in every two seconds."""
    folder = windows.drive("win-a") / "lab/busy"
    windows.append("win-a", "lab/busy/status.json", "whole")
    script = r"""
        Set-Content C:\lab\busy\holding ''
        while (Test-Path C:\lab\busy\holding) {
            try { $file = [IO.File]::Open('C:\lab\busy\status.json', 'Open', 'Read', 'None'); sleep 2; $file.Close() }
            catch { }
            sleep -Milliseconds 300
        }
    """
    windows.append("win-a", "lab/hold.ps1", script)
    query = {"upgrade_code": "0", "services": [], "folder": "C:/none", "read": ["C:/lab/busy/status.json"] * 3}
    module = ["-m", "blindspot.openshift.windows_inspect", "-a", json.dumps(query)]
    with ThreadPoolExecutor() as pool:
        pool.submit(windows.run, "win-a", r"pwsh -NoProfile -File C:\lab\hold.ps1")
        wait_for((folder / "holding").exists, "the other process")
        command = ["ansible", "-i", os.environ["LAB_INVENTORY"], "win-a", *module]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        (folder / "holding").unlink()
    assert '"whole"' in done.stdout, done.stdout + done.stderr
