"""The namespaces of the role's objects."""

from __future__ import annotations

from .._core.run import PLATFORM
from .._kube.stacks import Stack
from . import names


def of_programs(stack: Stack) -> str:
    """Also that of the baseline."""
    return names.NAMESPACE if stack.name == PLATFORM else stack.namespace("baremetal-hw")


def of_reports(stack: Stack) -> str:
    """The daemons may write ConfigMaps here, so nothing else lives in it."""
    return stack.namespace("baremetal-hw-reports")
