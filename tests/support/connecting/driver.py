"""Reads one attempt from each line, and makes it in a process of its own. Runs on Python 3.9 too."""

import json
import os
import sys
import traceback

import kubernetes

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import BlindspotError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import CONFIG_MAP, Ref
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import Cluster
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.prometheus import Prometheus

ACTIONS = {
    "version": lambda cluster: cluster.request("GET", "/version", "read the version"),
    "forward": lambda cluster: cluster.transport.forward_port("n", "p", 9090),
    "get": lambda cluster: cluster.get(Ref(CONFIG_MAP, "n", "c")),
    "discover": lambda cluster: cluster.resources("apps/v1"),
    "query": lambda cluster: Prometheus(cluster).query("vector(7)")[0].value,
    "large": lambda cluster: len(Prometheus(cluster).query(f'label_replace(vector(1), "a", "{"a" * 50000}", "", "")')),
}


def attempt(environment, folder, options, actions):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    outcome = {"library": kubernetes.__version__, "server": None, "error": None, "crash": None, "results": []}
    try:
        cluster = Cluster.connect(options)
        os.environ.clear()  # a play's `environment` lasts only while an action plugin connects
        outcome["server"] = cluster.transport.server
        for action in actions:
            outcome["results"].append(ACTIONS[action](cluster))
    except BlindspotError as error:
        outcome["error"] = str(error)
    except Exception:
        outcome["crash"] = traceback.format_exc()
    return outcome


if __name__ == "__main__":
    sys.modules[Cluster.__module__].time.sleep = lambda seconds: None  # between retries
    for line in sys.stdin:
        if os.fork() == 0:
            print(json.dumps(attempt(**json.loads(line)), default=repr), flush=True)
            os._exit(0)
        os.wait()
