"""Which files fluentd follows. No file belongs to two tails, or its lines would arrive twice."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass

from .pipeline import Pipeline

# Rotated names count too, so that a rotation while fluentd is down loses nothing.
_LOGS = "*.{log,log.*,INFO}"


@dataclass(frozen=True)
class Tail:
    name: str  # also names its positions on disk, so it must stay the same from release to release
    line_format: str
    patterns: tuple[str, ...]
    excluded: tuple[str, ...] = ()
    encoding: str = "UTF-8"


def tails(pipeline: Pipeline) -> list[Tail]:
    root = _pattern(pipeline.log_root)
    kubelet = [f"{root}/kubelet/{_LOGS}"]
    others = [f"{root}/*/{_LOGS}"]
    if pipeline.old_log_root:
        old = _pattern(pipeline.old_log_root)
        kubelet += [f"{old}/kubelet.{{log,log.*}}", f"{old}/log/kubelet.{{log,log.*}}", f"{old}/log/kubelet/{_LOGS}"]
        others += [f"{old}/log/{_LOGS}", f"{old}/log/*/{_LOGS}"]
    pods = f"{root}/pods/*/*/*.{{log,log.*}}"
    links_to_pods = f"{root}/containers/*"
    extras = [_pattern(file.path) for file in pipeline.extra_files]

    result = [
        Tail("kubelet", "node", tuple(kubelet)),
        Tail("node", "node", tuple(others), (*kubelet, links_to_pods, *extras)),
    ]
    if pipeline.runtime == "containerd":
        result.append(Tail("pods", "cri", (pods,)))
    for position, file in enumerate(pipeline.extra_files):
        name = "extra-" + hashlib.sha256(file.path.encode()).hexdigest()[:12]
        taken = (*kubelet, pods, links_to_pods, *extras[:position])
        result.append(Tail(name, "plain", (extras[position],), taken, file.encoding))
    return result


def _pattern(path: str) -> str:
    """in_tail passes a path through strftime, and then through Ruby's glob if it has `*` or `[...]`."""
    return re.sub(r"[\[\]{}\\]", lambda match: f"[\\{match[0]}]", path).replace("%", "%%")
