"""Builds the stand-in installers that the lab's mirror serves."""

import json
from pathlib import Path

from lab import toolchain
from lab.windows import wine

EXPORTER_VERSIONS = ("0.12.0", "0.21.0", "0.25.1", "0.30.9", "0.31.8")
SILENT_EXPORTER = "0.31.99"  # installs and starts, but never answers
FLUENT_PACKAGE_VERSIONS = ("6.0.3", "6.0.4")


def _wixl(folder, source, output, build, **variables):
    (folder / "build.json").write_text(json.dumps(build))
    definitions = [word for name, value in variables.items() for word in ("-D", f"{name}={value}")]
    toolchain.run("wixl", "--arch", "x64", *definitions, "-o", f"../{output}", wine.NATIVE / source, cwd=folder)


def _exporter(folder, version):
    minor = int(version.split(".")[1])
    name = "wmi_exporter" if minor < 13 else "windows_exporter"
    logging = f"--log.format logger:eventlog?name={name}" if minor < 23 else "--log.file eventlog"
    _wixl(
        folder,
        "exporter.wxs",
        f"{name}-{version}-amd64.msi",
        {"version": version, "silent": version == SILENT_EXPORTER},
        Name=name,
        Title="WMI Exporter" if minor < 13 else name,
        Version=version,
        OwnFlags=logging if minor < 29 else '--config.file="[APPLICATIONFOLDER]config.yaml"',
        ListenFlag="--telemetry.addr" if minor < 21 else "--web.listen-address",
        Firewall="yes" if minor <= 25 else "no",
        HasDefaultPort="no" if 17 <= minor <= 24 else "yes",
    )


def provision():
    def build(folder):
        work = folder / "work"
        work.mkdir(parents=True)
        wine.compile_relay(work / "service.exe", service=True)
        for version in (*EXPORTER_VERSIONS, SILENT_EXPORTER):
            _exporter(work, version)
        wine.compile_relay(work / "console.exe")
        for version in FLUENT_PACKAGE_VERSIONS:
            _wixl(
                work, "fluent_package.wxs", f"fluent-package-{version}-x64.msi", {"version": version}, Version=version
            )
        work.rename(folder / "relays")

    sources = [*sorted(wine.NATIVE.glob("*.wxs")), wine.NATIVE / "relay.c", Path(__file__)]
    return toolchain.cached("installers", [path.read_text() for path in sources], build)
