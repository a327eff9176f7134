"""Every version that this release installs."""

from __future__ import annotations

WINDOWS_EXPORTER_VERSION = "0.31.8"
WINDOWS_EXPORTER_SHA256 = "0aadce6afb20182b678bfca9e8f2e8464ef48c469b28b4cf02e99d82158f5d40"
WINDOWS_EXPORTER_URL = (
    "https://github.com/prometheus-community/windows_exporter/releases/download/v{version}/{name}-{version}-amd64.msi"
)

# These go into the programs' archives. Another version is refused, so that every admin builds the same bytes.
PROGRAM_LIBRARIES = {"prometheus_client": "0.26.0", "jeepney": "0.9.0"}
