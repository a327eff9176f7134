import base64
import io
import zipfile
from hashlib import sha256

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import pins
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.plugin_utils import _programs
from support import ROOT, program_files

FOLDER = ROOT / "plugins/module_utils"
PROGRAMS = sorted(
    ".".join(path.relative_to(FOLDER).with_suffix("").parts)
    for path in FOLDER.rglob("*.py")
    if "\ndef main(" in path.read_text()
)


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_has_all_it_imports_and_fits_its_config_maps(program, tmp_path):
    code = _programs.code_of(program)
    assert sum(map(len, code.files.values())) < 900_000
    for library in code.libraries:
        packed = base64.b64decode(library.archive)
        assert {one.date_time for one in zipfile.ZipFile(io.BytesIO(packed)).infolist()} == {(1980, 1, 1, 0, 0, 0)}
        assert (library.sha256, library.version) == (sha256(packed).hexdigest(), pins.PROGRAM_LIBRARIES[library.name])
        assert library.licence and len(library.licence_texts["LICENSE"]) > 1000
    program_files.run_beside(program, f"from blindspot.{program} import main", tmp_path)


def test_another_version_of_a_library_is_refused(monkeypatch):
    monkeypatch.setitem(pins.PROGRAM_LIBRARIES, "prometheus_client", "0.0.1")
    with pytest.raises(InputError, match=r"pip install prometheus_client==0\.0\.1"):
        for program in PROGRAMS:
            _programs.code_of.__wrapped__(program)


def test_the_pins_are_those_of_the_requirements():
    required = (ROOT / "requirements.txt").read_text().split()
    assert {f"{name}=={version}" for name, version in pins.PROGRAM_LIBRARIES.items()} <= set(required)
