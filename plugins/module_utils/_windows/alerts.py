"""What the alerts of both Windows roles share."""

from __future__ import annotations

from collections.abc import Collection

from .._prometheus import re2, selectors


def expected_nodes(left_out: Collection[str]) -> str:
    """A series for each Windows Node but these, with its name as `instance`."""
    but = f",node!~{selectors.quote(re2.any_of(map(re2.escape, left_out)))}" if left_out else ""
    nodes = f'kube_node_info{{os_image=~"Windows.*"{but}}}'
    return f'max by (instance) (label_replace({nodes}, "instance", "$1", "node", "(.*)"))'
