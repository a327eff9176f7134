"""Every version that this release installs."""

from __future__ import annotations

WINDOWS_EXPORTER_VERSION = "0.31.8"
WINDOWS_EXPORTER_SHA256 = "0aadce6afb20182b678bfca9e8f2e8464ef48c469b28b4cf02e99d82158f5d40"
WINDOWS_EXPORTER_URL = (
    "https://github.com/prometheus-community/windows_exporter/releases/download/v{version}/{name}-{version}-amd64.msi"
)

FLUENT_PACKAGE_VERSION = "6.0.4"  # no checksum is known for it
FLUENT_PACKAGE_URL = "https://fluentd.cdn.cncf.io/lts/{major}/windows/fluent-package-{version}-x64.msi"

EVENT_ROUTER_IMAGE = "registry.redhat.io/openshift-logging/eventrouter-rhel9:v0.4"
PUSHGATEWAY_IMAGE = "quay.io/prometheus/pushgateway:v1.11.3"

# These go into the programs' archives. Another version is refused, so that every admin builds the same bytes.
PROGRAM_LIBRARIES = {"prometheus_client": "0.26.0", "jeepney": "0.9.0"}
