"""Which files fluentd follows. No file belongs to two tails, or its lines would arrive twice."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from . import readers
from .pipeline import Pipeline

# Rotated names count too, so that a rotation while fluentd is down loses nothing.
_LOGS = ("*.log", "*.log.*", "*.INFO")
_KUBELET_LOGS = ("kubelet.log", "kubelet.log.*")


@dataclass(frozen=True)
class Tail:
    name: str  # also names its positions on disk, so it must stay the same from release to release
    line_format: str
    patterns: tuple[str, ...]
    excluded: tuple[str, ...] = ()
    encoding: str = "UTF-8"
    identifier: str = ""
    is_expected: bool = False  # an admin has named it, and is told if no file matches


def _within(folder: str, names: tuple[str, ...] = _LOGS) -> list[str]:
    return [f"{folder}/{name}" for name in names]


def _may_overlap(*patterns: str) -> bool:
    """Whether one file could match both, going by what stands before the first and after the last wildcard."""
    if any(".." in one or "/./" in one for one in patterns):
        return True
    heads = sorted((one.lower().partition("*")[0] for one in patterns), key=len)
    ends = sorted((one.lower().rpartition("*")[2] for one in patterns), key=len)
    return heads[1].startswith(heads[0]) and ends[1].endswith(ends[0])


def tails(pipeline: Pipeline) -> list[Tail]:
    root, old = pipeline.log_root, pipeline.old_log_root
    kubelet, others = _within(f"{root}/kubelet"), _within(f"{root}/*")
    if old:
        kubelet += _within(old, _KUBELET_LOGS) + _within(f"{old}/log", _KUBELET_LOGS) + _within(f"{old}/log/kubelet")
        others += _within(f"{old}/log") + _within(f"{old}/log/*")
    pods = _within(f"{root}/pods/*/*", _LOGS[:2])
    links_to_pods = f"{root}/containers/*"
    extras = [file.path for file in pipeline.extra_files]

    result = [
        Tail("kubelet", "kubelet", tuple(kubelet)),
        Tail("node", "node", tuple(others), (*kubelet, links_to_pods, *extras)),
    ]
    if pipeline.runtime == "containerd":
        result.append(Tail("pods", "cri", tuple(pods)))
    for position, file in enumerate(pipeline.extra_files):
        name = "extra-" + hashlib.sha256(file.path.encode()).hexdigest()[:12]
        taken = (*kubelet, *pods, links_to_pods, *(one for one in extras[:position] if _may_overlap(one, file.path)))
        encoding = readers.encoding("encoding", file.encoding)  # an earlier release may have recorded another name
        result.append(Tail(name, file.format, (file.path,), taken, encoding, file.name, is_expected=True))
    return result
