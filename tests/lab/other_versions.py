"""Usage: python -m lab.other_versions newest|sanity

`newest` installs the newest ansible-core that it can, and prints its folder. `sanity` runs ansible-test sanity.
"""

import datetime
import ensurepip
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from lab import toolchain
from lab.toolchain import ROOT, run

PYTHON = "python=3.13"


def newest():
    def build(folder):
        run(toolchain.conda("python-newest", PYTHON) / "bin/python", "-m", "venv", folder)
        run(folder / "bin/pip", "install", "--requirement", ROOT / "requirements.txt", "ansible-core")
        run(folder / "bin/pip", "install", "--no-deps", "--no-compile", "ansible")  # for its ansible.windows

    month = datetime.date.today().strftime("%Y-%m")
    print(toolchain.cached("ansible-newest", (PYTHON, month, (ROOT / "requirements.txt").read_text()), build))


def _pip_bootstrap(home):
    """ansible-test would download a script that starts pip. Python's own copy of pip does as well."""
    import ansible_test

    pins = (Path(ansible_test.__file__).parent / "_internal/python_requirements.py").read_text()
    version = re.search(r"pip='([\d.]+)'", pins)[1]
    wheel = [
        *Path(ensurepip.__file__).parent.glob("_bundled/pip-*.whl"),
        *Path("/usr/share/python-wheels").glob("pip-*.whl"),
    ][0]
    script = home / f".ansible/test/cache/get_pip_{version.replace('.', '_')}.py"
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(
        f"import sys\nsys.path.insert(0, {str(wheel)!r})\nfrom pip._internal.cli.main import main\n"
        "sys.exit(main(['install', '--ignore-installed', *(a for a in sys.argv[1:] if '--no-' not in a)]))\n"
    )


def sanity(*arguments):
    home = toolchain.CACHE / "sanity"
    _pip_bootstrap(home)
    environment = {"XDG_CONFIG_HOME": str(Path.home() / ".config"), **os.environ, "HOME": str(home)}
    powershell = toolchain.conda("powershell-linux", "powershell=7.5.4")  # reads the PowerShell modules' options
    environment.update(PATH=f"{os.environ['PATH']}:{powershell}/bin", DOTNET_ROOT=f"{powershell}/lib/dotnet")
    environment.update(POWERSHELL_TELEMETRY_OPTOUT="1", POWERSHELL_UPDATECHECK="Off")
    arguments = ("--skip-test", "pslint", *arguments)  # it needs the PowerShell Gallery
    with tempfile.TemporaryDirectory() as work:
        # It rejects a linked checkout, so it gets what users get.
        run("ansible-galaxy", "collection", "build", ROOT, "--output-path", work)
        copy = Path(work, "ansible_collections/blindspot/openshift")
        (copy / "tests").mkdir(parents=True)
        run("tar", "--extract", "--file", next(Path(work).glob("*.tar.gz")), "--directory", copy)
        run("cp", ROOT / "tests/config.yml", copy / "tests")
        python = f"{sys.version_info.major}.{sys.version_info.minor}"
        return subprocess.run(
            ["ansible-test", "sanity", "--local", "--python", python, *arguments], cwd=copy, env=environment
        ).returncode


if __name__ == "__main__":
    sys.exit({"newest": newest, "sanity": sanity}[sys.argv[1]](*sys.argv[2:]))
