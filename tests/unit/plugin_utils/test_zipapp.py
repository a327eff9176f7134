import io
import subprocess
import sys
import zipfile

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import pins
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.plugin_utils import _zipapp
from support import ROOT

FOLDER = ROOT / "plugins/module_utils"
PROGRAMS = sorted(
    ".".join(path.relative_to(FOLDER).with_suffix("").parts)
    for path in FOLDER.rglob("*.py")
    if "\ndef main(" in path.read_text()
)


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_has_all_it_imports_and_fits_a_config_map(program, tmp_path):
    archive = _zipapp.build(program)
    assert len(archive) < 900_000
    assert {entry.date_time for entry in zipfile.ZipFile(io.BytesIO(archive)).infolist()} == {(1980, 1, 1, 0, 0, 0)}
    (tmp_path / "p.pyz").write_bytes(archive)
    script = f"import sys; sys.path.insert(0, 'p.pyz'); from blindspot.{program} import main"
    subprocess.run([sys.executable, "-I", "-S", "-c", script], cwd=tmp_path, check=True)


def test_another_version_of_a_library_is_refused(monkeypatch):
    monkeypatch.setitem(pins.PROGRAM_LIBRARIES, "prometheus_client", "0.0.1")
    with pytest.raises(InputError, match=r"pip install prometheus_client==0\.0\.1"):
        for program in PROGRAMS:
            _zipapp.build(program)


def test_the_pins_are_those_of_the_requirements():
    required = (ROOT / "requirements.txt").read_text().split()
    assert {f"{name}=={version}" for name, version in pins.PROGRAM_LIBRARIES.items()} <= set(required)
