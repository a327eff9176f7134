"""The sizes beyond which the API server refuses an object, so that a run can refuse before its first write."""

from __future__ import annotations

import json

from .._core.errors import ClusterError
from .._core.objects import Object, Ref, annotations_of

DATA = 1024 * 1024  # the values of one ConfigMap or Secret
_ANNOTATIONS = 256 * 1024
_OBJECT = 1536 * 1024  # what etcd takes in one request


def _data_size(item: Object) -> int:
    encoded = item.get("data" if item["kind"] == "Secret" else "binaryData") or {}
    plain = item.get("stringData" if item["kind"] == "Secret" else "data") or {}
    return sum(len(text.rstrip("=")) * 3 // 4 for text in encoded.values()) + sum(
        len(text.encode()) for text in plain.values()
    )


def require_fit(item: Object) -> None:
    notes = sum(len(key) + len(text.encode()) for key, text in annotations_of(item).items())
    holds_data = item["kind"] in ("ConfigMap", "Secret")
    content = (_data_size(item), DATA) if holds_data else (len(json.dumps(item, separators=(",", ":"))), _OBJECT)
    for what, size, limit in (("content", *content), ("annotations", notes, _ANNOTATIONS)):
        if size > limit:
            raise ClusterError(
                f"{Ref.of(item)} would need {size:,} bytes of {what}, and Kubernetes holds at most {limit:,}. "
                "Nothing was changed. Shorten the role's settings, or let it cover fewer clusters or nodes."
            )
