"""What the pusher, its manifests and the guest's objects agree on."""

from __future__ import annotations

NAMESPACE = "openshift-control-plane-metrics"  # in the guest
GATEWAY = "pushgateway"
GATEWAY_PORT = 9091
PROXIED = f"{GATEWAY}:http"  # the Service and port, as the proxy's path and RBAC name them
PUSH_PATH = f"/api/v1/namespaces/{NAMESPACE}/services/{PROXIED}/proxy/metrics"

PUSHER = "blindspot-metrics-pusher"  # in the control plane's namespace, and its account in the guest
LEDGER = f"{PUSHER}-groups"
TYPED = "typed-series"  # marks the ledger, and the Pushgateway's pod, which so restarts on the way to 0.1.0 and back
MADE_UP = "blindspot_made_up"  # a label that lists what the Pushgateway adds to a histogram: count, inf, sum
CREDENTIAL_FOLDER = "/etc/blindspot/guest"
SOURCES_FOLDER = "/etc/blindspot/sources"
HEARTBEAT = "/run/blindspot/heartbeat"
SIDECAR_URL, SIDECAR_JOB = "PUSHER_SOURCE_URL", "PUSHER_JOB"
