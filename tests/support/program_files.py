"""Our programs' files, as a pod's volume has them."""

import base64
import subprocess
import sys

from ansible_collections.blindspot.openshift.plugins.plugin_utils import _programs


def write(program, folder):
    code = _programs.code_of(program)
    for name, text in code.files.items():
        (folder / name).write_text(text)
    for library in code.libraries:
        (folder / f"{library.name}.zip").write_bytes(base64.b64decode(library.archive))


def run_beside(program, script, folder):
    """The script can import what the program can, and nothing else."""
    write(program, folder)
    start = f"import runpy; runpy.run_path({str(folder / '__main__.py')!r})['install']()"
    subprocess.run([sys.executable, "-I", "-S", "-c", f"{start}\n{script}"], check=True, timeout=20)
