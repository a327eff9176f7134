"""How the exporter's series are named."""

from __future__ import annotations

JOB = "windows-exporter"


def either(template: str) -> str:
    """An expression for today's metric prefix, and for the one of versions before 0.13."""
    return " or ".join(template.replace("PREFIX", prefix) for prefix in ("windows", "wmi"))
