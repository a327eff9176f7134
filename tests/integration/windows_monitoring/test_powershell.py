import shutil

import pytest

from lab import windows
from lab.windows import wine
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
