"""What the systemd exporter's program, its pods and `verify` agree on."""

from __future__ import annotations

RESTARTS = "systemd_service_restart_total"
STATE = "systemd_unit_state"
START_TIME = "systemd_unit_start_time_seconds"
SUCCESS = "systemd_exporter_collection_success"
DURATION = "systemd_exporter_collection_duration_seconds"
LAST_SUCCESS = "systemd_exporter_last_success_timestamp_seconds"

CRASH_LOOP_QUERY = f"max by (instance, name) (increase({RESTARTS}[15m])) > 2"
# systemd's own scope, which is always loaded. The upstream exporter hides a failure, and this unit's absence shows it.
WITNESS = "init.scope"
STALE_AFTER = 120  # seconds without a collection
