"""fluentd: the real one if it is on PATH, else a small host for our own plugins."""

import shutil
from pathlib import Path

from lab import toolchain


def install_ruby():
    toolchain.apt("ruby=1:3.1*")


def command():
    if shutil.which("fluentd"):
        return ["fluentd"]
    return ["ruby", "-Eascii-8bit:ascii-8bit", str(Path(__file__).with_name("stand_in.rb"))]
