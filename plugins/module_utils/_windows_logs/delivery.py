"""What a node's status.json says about reading and delivering."""

from __future__ import annotations

from collections.abc import Iterator

from .._core import health
from .._core.objects import Object
from . import node_token
from .settings import ROLE

_RESEND = "Remove that cause, and run blindspot.openshift.windows_logging_resend."
_COUNTED = "The count starts again when fluentd does."


def outputs(status: Object) -> list[tuple[str, Object]]:
    return list(status.get("outputs", {}).items())


def problem(name: str, output: Object, hint: str) -> str | None:
    """An output that no record is meant for has only to be reached."""
    if output.get("failing"):
        return ". ".join(filter(None, [output["last_error"].rstrip("."), hint]))
    if output.get("delivered"):
        return None
    if output.get("reached") and not output["buffered_bytes"]:
        return None
    return f"{name} has confirmed no record yet"


def _backlog(output: Object) -> str:
    if not (size := output["buffered_bytes"]):
        return "nothing waiting"
    amount = f"{size} bytes" if size < 1024 else f"{size / 1024:.0f} KiB" if size < 2**20 else f"{size / 2**20:.1f} MiB"
    seconds = output.get("oldest_seconds", 0)
    age = f"{seconds} s" if seconds < 120 else f"{seconds // 60} min" if seconds < 7200 else f"{seconds // 3600} h"
    return f"{amount} waiting for up to {age}"


def hops(status: Object, state_dir: str, hint: str) -> Iterator[health.Hop]:
    """Those that are in order come first, as a report ends at the first broken one."""
    found = {name: (output, problem(name, output, hint)) for name, output in outputs(status)}
    for name, (output, trouble) in found.items():
        if not trouble:
            records = "1 record" if output["delivered"] == 1 else f"{output['delivered']} records"
            detail = f"{name}: {records} confirmed, {_backlog(output)}"
            yield health.Hop("delivery", health.OK, detail)
    if troubles := [f"{name}: {trouble} ({_backlog(output)})" for name, (output, trouble) in found.items() if trouble]:
        fix = f"Check the store and the way to it from the node. Records wait in {state_dir}."
        yield health.check("delivery", "; ".join(troubles), fix)
    if status.get("paused"):
        yield health.check("reading", f"it is paused: {status['paused']}", "Remove that cause; it resumes by itself.")


def warnings(status: Object, state_dir: str) -> Iterator[health.Hop]:
    """None of these takes a new configuration back, so that one refused pod cannot block a run."""

    def warning(hop: str, detail: str, fix: str) -> health.Hop:
        return health.Hop(hop, health.WARNING, detail, fix)

    if status.get("metadata") == "failing":
        detail = f"records lack pod labels: {status['metadata_error']}"
        about_token = node_token.RECONCILE if status.get("token") else "Give it a valid api_token."
        fix = f"The API server refuses the node's token. {about_token}"
        yield warning(
            "metadata", detail, fix if status.get("metadata_code") == 401 else f"Check {ROLE}_api_url from the node."
        )
    for name, output in outputs(status):
        if output.get("refused_streams") and not output["failing"]:
            detail = f"{name} takes some streams and refuses {output['refused_streams']}, as {output['last_refusal']}"
            yield health.check(
                "streams", detail, f"Lift that limit or block in the store. Records wait in {state_dir}."
            )
        if output.get("unaccounted"):
            detail = f"the counts of {name} are off by {output['unaccounted']} records"
            yield health.check("sum", detail, rf"Report this as a fault, with {state_dir}\status.json. {_COUNTED}")
    if status.get("rejected"):
        detail = f"{status['rejected']} records were set aside, the last because: {status['last_rejection']}"
        yield warning("rejected", detail, rf"They are kept in {state_dir}\rejected.jsonl. {_RESEND}")
    if status.get("lost"):
        detail = f"at least {status['lost']} records were lost, the last because {status['last_loss']}"
        yield warning("lost", detail, f"Keep rotated files for longer, or raise {ROLE}_buffer_limit_mib. {_COUNTED}")
    if status.get("unreadable"):
        yield warning("reading", "; ".join(status["unreadable"]), "Remove that cause; reading resumes by itself.")
    if status.get("unmatched"):
        detail = f"no file matches {', '.join(status['unmatched'])}"
        fix = f"Correct {ROLE}_extra_files. Only * is a wildcard, and a folder's files are FOLDER\\*.log."
        yield warning("extra files", detail, fix)
    if status.get("stranded_bytes"):
        detail = (
            f"{status['stranded_bytes']} bytes were buffered under an earlier configuration, and no pipeline takes them"
        )
        yield warning(
            "stranded", detail, rf"Follow that configuration again, or delete their files under {state_dir}\v1."
        )
    if status.get("faults"):
        detail = f"{status['faults']} steps failed and were tried again, the last with {status['last_fault']}"
        yield warning("faults", detail, rf"See fluentd's log in {state_dir}\log. {_COUNTED}")
