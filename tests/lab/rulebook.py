"""ansible-rulebook, with the Java that it needs. Usage, to install it: python -m lab.rulebook"""

import os
import sys

from lab import toolchain

PACKAGE = "ansible-rulebook==1.3.2"


def provision():
    requirements = toolchain.ROOT / "requirements.txt"

    def build(folder):
        toolchain.run(sys.executable, "-m", "venv", folder)
        toolchain.run(folder / "bin/pip", "install", PACKAGE, "--requirement", requirements)

    java = toolchain.conda("opensearch", "opensearch=2.19", "openjdk=21") / "lib/jvm"
    return toolchain.cached("rulebook", (PACKAGE, requirements.read_text()), build), java


def command(*arguments):
    """The arguments of a Popen. The collection is found as it is for a user, by ansible-galaxy."""
    folder, java = provision()
    environment = {**os.environ, "JAVA_HOME": str(java), "PYTHONPATH": "", "PYTHONUNBUFFERED": "1"}
    return {"args": [folder / "bin/ansible-rulebook", *arguments], "env": environment}


if __name__ == "__main__":
    provision()
