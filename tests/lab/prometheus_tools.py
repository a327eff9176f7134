"""Puts `prometheus` and `promtool` on the path."""

from lab import toolchain


def provision():
    return {
        # Debian's Prometheus lacks Kubernetes discovery, and conda-forge's lacks promtool.
        "prometheus": toolchain.conda("prometheus", "prometheus=2.34.0") / "bin/prometheus",
        "promtool": toolchain.unpacked("prometheus=2.42*") / "usr/bin/promtool",
    }


def start(world):
    for name, program in provision().items():
        (world.path("bin") / name).symlink_to(program)
