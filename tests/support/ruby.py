"""Runs our fluentd logic under plain Ruby, with the encodings that fluentd sets."""

import json
import os
import subprocess

from support import ROOT

SOURCES = ROOT / "plugins/module_utils/_windows_logs/fluentd"


def ruby(code, given=None, needs=None, **environment):
    """The value of `code`, which sees `given`. Both travel as JSON. Naming the files that it `needs` is quicker."""
    files = sorted(SOURCES.rglob("blindspot_*.rb"))
    names = needs or [file.stem for file in files]
    libraries = [*sorted({f"-I{file.parent}" for file in files}), *(f"-r{name}" for name in names)]
    script = f"include Blindspot\ngiven = JSON.parse($stdin.read)\nputs JSON.generate([begin\n{code}\nend])"
    done = subprocess.run(
        ["ruby", "--disable-gems", "-Eascii-8bit:ascii-8bit", *libraries, "-e", script],
        input=json.dumps(given).encode(),
        capture_output=True,
        env={**os.environ, **environment},
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return json.loads(done.stdout)[0]
