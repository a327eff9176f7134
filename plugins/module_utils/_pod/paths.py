"""What a pod's manifest and the program in it agree on."""

from __future__ import annotations

PORT = 8443
TLS_FOLDER = "/etc/blindspot/tls"
CONFIG_FILE = "/opt/blindspot/config.json"
ARCHIVE = "/opt/blindspot/program.pyz"
