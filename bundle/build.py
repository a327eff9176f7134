"""Usage: python bundle/build.py [INSTALLER...]

Builds dist/blindspot-openshift-VERSION-bundle.tar.gz, for a master node that has only Python 3.9.
"""

from __future__ import annotations

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import yaml

from lab import toolchain
from lab.toolchain import ROOT, run

HERE = Path(__file__).parent
ANSIBLE_BUNDLE = "ansible==9.13.0"  # has ansible.windows 2.5.0, which runs on ansible-core 2.15
# RHCOS 9 has glibc 2.34.
PLATFORMS = [f"manylinux{glibc}_x86_64" for glibc in ("1", "2010", "2014", "_2_17", "_2_24", "_2_26", "_2_28", "_2_34")]


def libraries() -> Path:
    files = [ROOT / "requirements.txt", HERE / "constraints.txt"]

    def build(folder: Path) -> None:
        # A real 3.9, because pip reads a package's conditions for the Python that runs it.
        pip = [toolchain.python39() / "python", "-m", "pip", "install", "--only-binary=:all:", "--target", folder]
        platforms = [f"--platform={platform}" for platform in PLATFORMS]
        run(*pip, *platforms, "--requirement", files[0], "--constraint", files[1], "ansible-core")

    return toolchain.cached("bundle-libraries", (PLATFORMS, [file.read_text() for file in files]), build)


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = "root"
    return None if entry.name.endswith((".complete", "__pycache__")) else entry


def main(installers: list[Path]) -> None:
    for installer in installers:
        if not installer.is_file():
            sys.exit(f"{installer} is not a file. INSTALLERS takes the paths of downloaded installers.")
    name = f"blindspot-openshift-{yaml.safe_load((ROOT / 'galaxy.yml').read_text())['version']}"
    archive = ROOT / "dist" / f"{name}-bundle.tar.gz"
    archive.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        run("ansible-galaxy", "collection", "build", ROOT, "--output-path", work)
        (collection,) = Path(work).glob("*.tar.gz")
        shutil.unpack_archive(collection, Path(work, "collection"))
        contents = {
            "run": HERE / "run",
            "python": libraries(),
            "collections/ansible_collections/blindspot/openshift": Path(work, "collection"),
            "collections/ansible_collections/ansible/windows": toolchain.other_collections(
                Path(sys.prefix), ANSIBLE_BUNDLE
            )
            / "ansible_collections/ansible/windows",
            **{f"installers/{installer.name}": installer.resolve() for installer in installers},
        }
        with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
            for inside, source in contents.items():
                tar.add(source, f"{name}/{inside}", filter=without_owner)
    print(archive.relative_to(ROOT))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
