"""Ruby for Windows, cross-compiled from Debian's source package. Only the slow tests build it."""

import os
import shutil

from lab import fluentd, toolchain
from lab.windows import wine

SOURCE = "ruby3.3"  # 3.3.8
ARCHIVE = "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian trixie main"
LIBRARIES = ("ucrt=10.0.26100.0", "openssl=3.6", "libffi=3.7", "zlib=1.3")
DLLS = ("libcrypto-3-x64", "libssl-3-x64", "ffi-8", "zlib", "vcruntime140", "ucrtbase")
EXTENSIONS = (
    "cgi/escape,date,digest,digest/*,etc,fcntl,fiddle,io/nonblock,io/wait,json,json/*,monitor,openssl,pathname,"
    "rbconfig/sizeof,socket,stringio,strscan,win32,win32/*,zlib"
)
OFFLINE = ("unshare", "--user", "--map-root-user", "--net")
HOST = "x86_64-w64-mingw32"
# Without optimisation, the build is much shorter.
OPTIONS = ("--disable-install-doc", "--disable-rubygems", "--without-gmp", "optflags=-O0", "debugflags=", "warnflags=")


def _unpack_source(folder):
    """apt reads the newer Debian release into lists of its own, so this machine's stay as they are."""
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources.list").write_text(ARCHIVE)
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": "."}
    apt_get = ("apt-get", *(f"--option=Dir::{name}={folder / path}" for name, path in places.items()))
    toolchain.run(*apt_get, "update")
    toolchain.run(*apt_get, "source", "--download-only", SOURCE, cwd=folder)
    toolchain.run("tar", "--extract", "--strip-components=1", "--file", *folder.glob("*.orig.tar.xz"), cwd=folder)


def _ucrt_compiler(folder):
    """fluent-package's Ruby uses the Universal C Runtime, and Debian's compiler links the older msvcrt."""
    specs = toolchain.run(f"{HOST}-gcc", "-dumpspecs")
    (folder / "ucrt.specs").write_text(specs.replace("-lmsvcrt", "-lucrt"))
    return f"{HOST}-gcc -specs={folder}/ucrt.specs -D_UCRT -D__MSVCRT_VERSION__=0xE00"


def _compile(work, prefix, libraries):
    _unpack_source(work)
    (work / "build").mkdir()
    settings = (f"--host={HOST}", "--prefix=/", f"--with-opt-dir={libraries}", f"--with-ext={EXTENSIONS}", *OPTIONS)
    steps = (
        ("../configure", *settings, "--with-baseruby=/usr/bin/ruby", f"CC={_ucrt_compiler(work)}"),
        ("make",),
        ("make", "install-local", "install-ext", f"DESTDIR={prefix}"),  # `install` would download the bundled gems
    )
    variables = {**os.environ, "PKG_CONFIG": "false"}  # it would name Linux's libraries
    for step in steps:
        toolchain.run(*OFFLINE, "nice", "-n", "19", *step, cwd=work / "build", env=variables)


def provision():
    """The folder that has bin/ruby.exe."""
    fluentd.install_ruby()
    wine.provision()
    libraries = toolchain.conda("windows-libraries", *LIBRARIES, options=("--platform", "win-64")) / "Library"

    def build(folder):
        _compile(folder / "work", folder, libraries)
        shutil.rmtree(folder / "work")
        for name in DLLS:
            shutil.copy(libraries / f"bin/{name}.dll", folder / "bin")
        shutil.copy(toolchain.run(f"{HOST}-gcc", "-print-file-name=libssp-0.dll").strip(), folder / "bin")

    return toolchain.cached("windows-ruby", (SOURCE, str(libraries), DLLS, EXTENSIONS, OPTIONS), build)


if __name__ == "__main__":
    print(provision())
