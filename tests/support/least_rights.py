"""The account that the manual gives for `reconcile`."""

import os
from contextlib import contextmanager
from pathlib import Path

import yaml

from support import ROOT

RIGHTS = yaml.safe_load((ROOT / "docs/2-tasks/reconcile-rights.yml").read_text())["items"]


@contextmanager
def account(api, folder):
    """Yields the environment that logs in with it."""
    api.apply(*RIGHTS)
    config = yaml.safe_load(Path(os.environ["KUBECONFIG"]).read_text())
    config["users"][0]["user"] = {"token": api.token("blindspot-reconcile", "openshift-config")}
    (folder / "kubeconfig").write_text(yaml.safe_dump(config))
    try:
        yield {"KUBECONFIG": str(folder / "kubeconfig")}
    finally:
        for item in RIGHTS:
            api.delete(item["kind"], item["metadata"]["name"], item["metadata"].get("namespace"))
