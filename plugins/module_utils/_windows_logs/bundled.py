"""Renders fluentd's configuration on the controller, where the template and the Ruby are files."""

from __future__ import annotations

from pathlib import Path

from . import config
from .pipeline import Pipeline

SOURCES = Path(__file__).with_name("fluentd")


def render(pipeline: Pipeline) -> dict[str, str]:
    """The text of each file, by its path in `config_dir`. Write it as UTF-8, with line ends as they are."""
    files = [*SOURCES.glob("*.rb"), SOURCES / config.TEMPLATE]
    return config.render(pipeline, {file.name: file.read_text(encoding="utf-8") for file in files})
