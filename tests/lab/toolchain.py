"""Usage: python3 toolchain.py COMMAND...

Runs a command with the development tools and this checkout's collection on the path, installing
them on first use. Everything goes into one cache folder outside the checkout. Standard library only.
"""

import contextlib
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "blindspot-openshift"
ANSIBLE_BUNDLE = "ansible==12.3.0"  # has ansible.windows 3.3.0, so Galaxy is not needed
BUNDLED_COLLECTIONS = ("ansible/windows", "kubernetes/core")


def say(text):
    print(text, file=sys.stderr, flush=True)


def run(*command, **options):
    """Run an installation step, showing its output only if it fails."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    if done.returncode:
        sys.exit(f"{done.stdout}\nFailed with exit code {done.returncode}: {' '.join(map(str, command))}")
    return done.stdout


def conda_program():
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)


def check_prerequisites():
    if sys.platform != "linux":
        sys.exit("The lab needs Linux.")
    if sys.version_info < (3, 11):
        sys.exit("The development tools need Python 3.11 or newer: run make with PYTHON=python3.11.")
    if not shutil.which("apt-get"):
        sys.exit("The lab needs apt-get on PATH: use Debian or Ubuntu.")
    if not conda_program():
        sys.exit("The lab needs one of micromamba, mamba or conda on PATH.")


@contextlib.contextmanager
def _alone(name):
    """Two labs may be setting up at once."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name, recipe, build):
    """The folder that `build` fills, once for each `recipe`. An interrupted build starts again."""
    folder = CACHE / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]}"
    complete = folder / ".complete"
    if not complete.exists():
        with _alone(folder.name):
            if not complete.exists():
                say(f"Setting up {name} (first use only)")
                shutil.rmtree(folder, ignore_errors=True)
                build(folder)
                complete.touch()
    return folder


def conda(name, *packages, options=()):
    """A prefix with these conda-forge packages."""

    def build(folder):
        channel = ("--override-channels", "--channel", "conda-forge")
        with _alone("conda"):
            run(conda_program(), "create", "--yes", "--quiet", "--prefix", folder, *channel, *options, *packages)

    return cached(name, (packages, options), build)


def _apt_get_as_root(*arguments):
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        sys.exit(f"Run as root first: apt-get {' '.join(arguments)}")
    with _alone("apt"):
        run(*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=600", *arguments)


def _offered(pin):
    return subprocess.run(["apt-get", "--simulate", "install", pin], capture_output=True).returncode == 0


def _pin_or_name(pin):
    if _offered(pin):
        return pin
    say(f"This distribution has no {pin}; taking its own version, which the lab is not tested with")
    return pin.partition("=")[0]


def apt(*pins):
    """Install `NAME=VERSION*` packages, unless some version is there. Other distributions get their own version."""

    def installed(pin):
        query = ["dpkg-query", "-Wf", "${db:Status-Status}", pin.partition("=")[0]]
        return subprocess.run(query, capture_output=True, text=True).stdout == "installed"

    missing = [pin for pin in pins if not installed(pin)]
    if missing:
        say(f"Installing {' '.join(missing)}")
        _apt_get_as_root("update")
        _apt_get_as_root("install", "--yes", "--no-install-recommends", *map(_pin_or_name, missing))


def unpacked(pin):
    """A server's Debian package as plain files, because installing it would start it on this machine."""

    def build(folder):
        if os.geteuid() == 0 or not _offered(pin):
            _apt_get_as_root("update")
        folder.mkdir()
        run("apt-get", "download", _pin_or_name(pin), cwd=folder)
        (package,) = folder.glob("*.deb")
        run("dpkg-deb", "--extract", package, folder)
        package.unlink()

    return cached("debian-" + pin.partition("=")[0], pin, build)


def virtualenv():
    requirements = [ROOT / "requirements.txt", ROOT / "tests/requirements.txt"]

    def build(folder):
        if subprocess.run([sys.executable, "-m", "venv", folder], capture_output=True).returncode:
            apt("python3-venv=3.11*")  # Debian ships venv apart from Python
            run(sys.executable, "-m", "venv", "--clear", folder)
        run(folder / "bin/pip", "install", "--requirement", requirements[1])

    return cached("tools", (sys.version, [path.read_text() for path in requirements]), build)


def python39():
    """What the tools image and a master node have."""
    return conda("python39", "python=3.9.23") / "bin"


def oldest_client():
    """The offline bundle's Kubernetes client, for `python39`: the oldest that requirements.txt allows."""
    constraints = ROOT / "bundle/constraints.txt"

    def build(folder):
        pip = [python39() / "python", "-m", "pip", "install", "--target", folder, "--constraint", constraints]
        run(*pip, "kubernetes", "openshift", "google-re2")

    return cached("oldest-client", constraints.read_text(), build)


def other_collections(tools, bundle=ANSIBLE_BUNDLE):
    def build(folder):
        run(tools / "bin/pip", "download", "--no-deps", "--dest", folder, bundle)
        (wheel,) = folder.glob("*.whl")
        wanted = tuple(f"ansible_collections/{name}/" for name in BUNDLED_COLLECTIONS)
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder, [name for name in archive.namelist() if name.startswith(wanted)])
        wheel.unlink()

    return cached("collections", (bundle, BUNDLED_COLLECTIONS), build)


def stage():
    """Ansible finds a collection only under ansible_collections/NAMESPACE/NAME."""

    def build(folder):
        link = folder / "ansible_collections/blindspot/openshift"
        link.parent.mkdir(parents=True)
        link.symlink_to(ROOT)

    return cached("stage", str(ROOT), build)


def environment():
    tools, staged = virtualenv(), stage()
    return {
        **os.environ,
        "PATH": f"{tools}/bin:{os.environ['PATH']}:/usr/sbin:/sbin",
        "PYTHONPATH": f"{staged}:{ROOT}/tests",
        "MYPYPATH": str(staged),
        "ANSIBLE_COLLECTIONS_PATH": f"{staged}:{other_collections(tools)}",
    }


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    check_prerequisites()
    os.execvpe(sys.argv[1], sys.argv[1:], environment())
