"""Runs a program with a container's view of the file system."""

import sys
from pathlib import Path

from lab import toolchain

TOKEN_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount"


def provision():
    return toolchain.conda("bubblewrap", "bubblewrap=0.11.1") / "bin/bwrap"


def command(mounts, *program, options=(), last=()):
    """`mounts` are (source, target, writable). Apart from them, the program sees only installed software, read-only."""
    arguments = [provision(), "--die-with-parent", "--dev", "/dev", "--ro-bind", "/proc", "/proc", *options]
    for folder in ("/usr", "/bin", "/lib", "/lib64", "/etc/hosts", toolchain.CACHE, Path(sys.base_prefix).resolve()):
        arguments += ["--ro-bind-try", folder, folder]
    for source, target, writable in mounts:
        arguments += ["--bind" if writable else "--ro-bind", source, target]
    return [*arguments, *last, "--", *program]


def write_account(folder, api, account, namespace, pod=None):
    """Fill a folder as a pod's ServiceAccount mount."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "token").write_text(api.token(account, namespace, pod))
    (folder / "namespace").write_text(namespace)
    (folder / "ca.crt").write_text(Path(api.http.verify).read_text())
    return folder
