"""Does what a hop's fix says, word for word."""

import re
import shlex
import subprocess

from support import playbooks


def commands(fix):
    return [shlex.split(text) for text in re.findall(r"`oc ([^`]+)`", fix)]


def _run(words):
    done = subprocess.run(["kubectl", *words], capture_output=True, text=True, timeout=120)
    # The lab's kubelet serves no logs, but by then the pod and its container have been found.
    is_found = (
        "logs" in words
        and "Error from server" in done.stderr
        and not re.search(r"BadRequest|\" not found", done.stderr)
    )
    assert done.returncode == 0 or is_found, f"oc {shlex.join(words)}: {done.stderr}"


def follow(hop, **variables):
    """Runs its commands, and then the first playbook that it names. `variables` are those of the installation."""
    fix = hop["fix"]
    playbook = re.search(r"blindspot\.openshift\.(\w+)(.*?)(?:\. |\.$)", fix)
    assert playbook or commands(fix), f"Nothing to run in: {fix}"
    for words in commands(fix):
        _run(words)
    if playbook:
        playbooks.play(
            playbook[1], *(f"-e{word}" for word in re.findall(r"-e (\S+=[^\s,]+)", playbook[2])), **variables
        )
