"""Syncs a rendered folder by the rules of a stock OpenShift GitOps, with kubectl and only the rendered rights."""

import json
import subprocess

import yaml

CONTROLLER = "system:serviceaccount:openshift-gitops:openshift-gitops-argocd-application-controller"
_EXCLUDED = ("Endpoints", "EndpointSlice")


def _kubectl(*words, text=None):
    done = subprocess.run(["kubectl", *map(str, words)], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def _name(item):
    group = item["apiVersion"].rpartition("/")[0]
    return f"{item['kind']}.{group}".rstrip("."), item["metadata"].get("namespace", "default"), item["metadata"]["name"]


def _option(item, name, default=""):
    return item["metadata"].get("annotations", {}).get(f"argocd.argoproj.io/{name}", default)


class Application:
    def __init__(self, folder):
        self.folder, self.tracked = folder, set()

    def sync(self):
        """Applies the waves in order, and prunes what has left the folder, unless it has an owner."""
        wanted = [one for one in yaml.safe_load_all(_kubectl("kustomize", self.folder)) if one["kind"] not in _EXCLUDED]
        for wave in sorted({int(_option(item, "sync-wave", "0")) for item in wanted}):
            items = [item for item in wanted if int(_option(item, "sync-wave", "0")) == wave]
            text = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
            options = ("--server-side", "--force-conflicts", "--validate=false", "--field-manager=argocd-controller")
            _kubectl("apply", *options, f"--as={CONTROLLER}", "--filename=-", text=text)
        for kind, namespace, name in sorted(
            self.tracked - set(map(_name, wanted)), key=lambda one: one[0] == "Namespace"
        ):
            live = json.loads(
                _kubectl("get", kind, name, "-n", namespace, "--ignore-not-found", "-o", "json") or "null"
            )
            if (
                live
                and not live["metadata"].get("ownerReferences")
                and "Prune=false" not in _option(live, "sync-options")
            ):
                _kubectl("delete", kind, name, "-n", namespace, "--wait=false", f"--as={CONTROLLER}")
        self.tracked = set(map(_name, wanted))
