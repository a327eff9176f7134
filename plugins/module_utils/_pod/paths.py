"""What a pod's manifest and the program in it agree on."""

from __future__ import annotations

PORT = 8443
TLS_FOLDER = "/etc/blindspot/tls"
LOGIN_FOLDER = "/etc/blindspot/login"
LOGIN_VARIABLE = "BLINDSPOT_TOKEN_FILE"  # set where Prometheus logs in with a token
FOLDER = "/opt/blindspot"
CONFIG_FILE = f"{FOLDER}/config.json"
