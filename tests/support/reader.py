"""Someone who types in the manual's examples, and changes only their addresses and passwords."""

import os
import re
import subprocess
from pathlib import Path

import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core import pins
from lab import windows
from support import ROOT, docs, releases
from support.playbooks import Result


class Reader:
    """Works in one folder, and answers each prompt with the Windows password."""

    def __init__(self, folder, **environment):
        self.folder, self.password = folder, os.environ["LAB_WINDOWS_PASSWORD"]
        self.environment = {**os.environ, "ANSIBLE_NOCOLOR": "1", "WINDOWS_PASSWORD": self.password, **environment}
        # Further words that this reader changes.
        self.replacements = {
            pins.WINDOWS_EXPORTER_SHA256: windows.checksums("*_exporter-*")[pins.WINDOWS_EXPORTER_VERSION]
        }
        self._inventory = yaml.safe_load(Path(os.environ["LAB_INVENTORY"]).read_text())
        urls = {
            name: value
            for name, value in self._inventory["all"]["vars"].items()
            if name.endswith(("_url", "_checksum"))
        }
        cache = {"blindspot_cache_dir": str(folder / "cache")}
        for place in (".", "inventory"):  # beside an inventory that is a file, and in one that is a folder
            self.write(f"{place}/group_vars/all.yml", yaml.safe_dump({**urls, **cache}))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def take_the_labs_inventory(self, *names):
        """For the pages that expect the folder `inventory`, with only these nodes because each costs time."""
        group = self._inventory["windows"]
        hosts = {name: group["hosts"][name] for name in names}
        self.write("inventory/hosts.yml", yaml.safe_dump({**self._inventory, "windows": {**group, "hosts": hosts}}))

    def localized(self, text):
        addresses = {
            "10.0.4.11": windows.NODES["win-a"],
            "10.0.8.11": windows.NODES["win-b"],
            "/path/to/clone": str(ROOT),
            "/path/to/wmco-key": self.environment.get("LAB_SSH_KEY", ""),
            "/path/to/kubeconfig": self.environment["KUBECONFIG"],
        }
        for theirs, ours in {**addresses, **self.replacements}.items():
            text = text.replace(theirs, ours)
        return text

    def run(self, commands):
        if "ansible-galaxy" in commands:  # from now on, the copy that it installs is the collection
            self.environment |= releases.only_copy_in(self.folder / "collections")
        result = Result(
            subprocess.run(
                ["bash", "-ec", f'oc() {{ kubectl "$@"; }}\n{commands}'],
                cwd=self.folder,
                env=self.environment,
                input=self.password + "\n",
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=900,
                start_new_session=True,  # without a terminal, --ask-pass reads the input
            )
        )
        assert result.code == 0 and "Traceback" not in result, result
        return result

    def save(self, page, heading):
        """The section's files, each of which starts with its name in a comment."""
        for language, text in docs.blocks(page, heading):
            if language not in ("sh", "text"):
                self.write(re.match(r"# (\S+)\n", text)[1], self.localized(text))

    def follow(self, page, heading):
        """Saves a section's files, runs its commands, and expects each line of the output that it shows."""
        self.save(page, heading)
        result = None
        for language, text in docs.blocks(page, heading):
            if language == "sh":
                result = self.run(self.localized(text))
            elif language == "text":
                missing = [line for line in self.localized(text).splitlines() if line not in result]
                assert not missing, f"{missing} not in {result}"
        return result
