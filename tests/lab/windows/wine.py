"""Builds the Wine prefix that every Windows node starts from."""

import os
import re
import shutil
import sys
from pathlib import Path

from lab import toolchain

NATIVE = Path(__file__).with_name("native")
LAUNCHER = r"C:\lab\launcher.exe"
RELAYED = ("netsh.exe", "icacls.exe", "wevtutil.exe")  # Wine's own report success and do nothing
# Debian's Wine has no preloader, so now and then a random heap would cover an address that Windows programs need.
FIXED_ADDRESSES = ("setarch", "--addr-no-randomize")
ENVIRONMENT = {
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": f"mshtml=;{','.join(RELAYED)}=n",
    "WINEPATH": r"C:\pwsh",
    "DOTNET_STARTUP_HOOKS": r"C:\lab\StartupHook.dll",
    # These three only slow the start of each PowerShell.
    "DOTNET_EnableWriteXorExecute": "0",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_TieredPGO": "0",
    "POWERSHELL_TELEMETRY_OPTOUT": "1",
    "POWERSHELL_UPDATECHECK": "Off",
    "LC_ALL": "C.UTF-8",
}


def environment(prefix):
    inherited = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return {**inherited, **ENVIRONMENT, "WINEPREFIX": str(prefix)}


def compile_c(output, *arguments):
    # GCC 12 misreads NtCurrentTeb as an array access.
    toolchain.run("x86_64-w64-mingw32-gcc", "-O2", "-s", "-Wall", "-Wno-array-bounds", "-o", output, *arguments)


def compile_relay(output, service=False):
    compile_c(output, NATIVE / "relay.c", *(["-DSERVICE"] if service else []), "-lws2_32")


def _powershell():
    options = ("--platform", "win-64", "--no-deps")
    return toolchain.conda("powershell", "powershell=7.5.4", "dotnet-runtime=9.0.4", options=options)


def provision():
    toolchain.apt("wine=8.0*", "wine64=8.0*", "wixl=0.101*", "gcc-mingw-w64-x86-64=12.2*")
    sources = [*sorted(NATIVE.glob("*.c")), NATIVE / "StartupHook.cs", Path(__file__)]

    def build(folder):
        # Wine gets no network, and none of its processes outlives the build.
        isolated = ("unshare", "--user", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")
        toolchain.run(*isolated, *FIXED_ADDRESSES, sys.executable, "-m", __name__, folder)

    return toolchain.cached("wine", (str(_powershell()), [path.read_text() for path in sources]), build) / "prefix"


def _build_shim(drive):
    """An import resolver replaces a whole library, so the shim must export all that advapi32 does."""
    listing = toolchain.run("x86_64-w64-mingw32-objdump", "-p", drive / "windows/system32/advapi32.dll")
    names = re.findall(r"^\t\[.* (\S+)$", listing.split("Ordinal/Name Pointer] Table")[1].split("\n\n")[0], re.M)
    ours = re.findall(r"WINAPI shim_(\w+)\(", (NATIVE / "shim_services.c").read_text())
    exports = [f"{name} = {'shim_' if name in ours else 'advapi32.'}{name}" for name in names]
    (drive / "lab/shim.def").write_text("\n".join(["EXPORTS", *exports, ""]))
    compile_c(drive / "lab/shim.dll", "-shared", *NATIVE.glob("shim_*.c"), drive / "lab/shim.def")


def _build(folder):
    prefix = folder / "prefix"
    drive = prefix / "drive_c"
    (folder / "tmp").mkdir(parents=True)
    # Without these overrides Wine stops to offer its Mono and Gecko downloads.
    variables = {**environment(prefix), "WINEDLLOVERRIDES": "mscoree=;mshtml=", "TMPDIR": str(folder / "tmp")}
    del variables["DOTNET_STARTUP_HOOKS"]
    toolchain.run("sh", "-c", "{ wineboot --init && winecfg -v win10; } >/dev/null 2>&1", env=variables)
    (prefix / "dosdevices/z:").unlink()  # a Unix path must not work by accident
    (drive / "lab").mkdir()

    shutil.copytree(_powershell() / "powershell", drive / "pwsh")
    shutil.copy(drive / "pwsh/pwsh.exe", drive / "pwsh/powershell.exe")  # the name that Ansible calls
    # Add-Type fails with CS0041 without it.
    shutil.copy(next(_powershell().glob("dotnet/shared/*/*/Microsoft.DiaSymReader.Native.amd64.dll")), drive / "pwsh")
    compile_c(drive / "lab/launcher.exe", "-municode", NATIVE / "launcher.c")
    _build_shim(drive)

    # PowerShell carries a C# compiler, so no SDK is needed.
    shutil.copy(NATIVE / "StartupHook.cs", drive / "lab")
    add_type = r"pwsh -NoProfile -Command Add-Type -Path C:\lab\StartupHook.cs -OutputAssembly C:\lab\StartupHook.dll"
    variables["WINEDLLOVERRIDES"] = "mshtml="
    toolchain.run("timeout", "300", "wine", LAUNCHER, add_type, env=variables, cwd=drive)
    toolchain.run("test", "-s", drive / "lab/StartupHook.dll")
    toolchain.run("wineserver", "--wait", env=variables)  # lets the registry reach the disk
    (prefix / "wineserver").unlink(missing_ok=True)  # names the server's folder, which each node must choose anew
    for name in RELAYED:
        compile_relay(drive / "windows/system32" / name)


if __name__ == "__main__":
    _build(Path(sys.argv[1]))
